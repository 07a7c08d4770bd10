/* Runs jobs side by side until a deadline, and leaves nothing of them behind. */
#ifndef DOCTOR_PROBE_JOBS_H
#define DOCTOR_PROBE_JOBS_H

#include "doctor/probe/task.h"

struct order {
    struct job *job; /* filled in by jobs_run */
    struct texts arguments;
    struct texts variables;
    /* For work that is slow by nature: a step that keeps a processor busy for less than this is not hung. */
    double patience;
};

struct orders LIST(struct order);

/* Adds a job for the worker's `verb`, and gives it. `rocm` is the prefix that the user named, or NULL. */
struct order *order_job(struct orders *orders, const char *rocm, const char *verb, const char *subject);

/* A signal that asks the program to end takes effect once the children and their files are gone. */
void jobs_run(struct orders orders, double deadline);

/* Removes the children's files. Call it once, before the program ends. */
void jobs_clean_up(void);
/* The same in haste, from any thread. */
void jobs_abandon(void);

#endif
