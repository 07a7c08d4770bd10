/* Starts and stops the children in which vendor code runs: this same program, as a worker. */
#ifndef DOCTOR_PROBE_SPAWN_H
#define DOCTOR_PROBE_SPAWN_H

#include "doctor/base/text.h"

#include <sys/types.h>

enum {
    MOST_AT_ONCE = 64
};

struct child {
    pid_t pid;    /* also its process group */
    int messages; /* both pipes are non-blocking */
    int output;   /* its standard output and standard error together */
};

/* `variables` ("NAME=value") replace those of our own environment. Gives 0 or an errno. */
int child_start(struct child *child, struct texts arguments, struct texts variables);
/* Whether it has ended, and if so how. It is not reaped, so that its group's number stays ours. */
bool child_ended(const struct child *child, const char **how);
/* The processor time that it has used. */
double child_busy_seconds(const struct child *child);
/* Kills it and all that it started, without waiting: a process stuck in the driver never dies. */
void child_stop(struct child *child);

/* Kills all that still run. Any thread may call it. */
void children_kill(void);
/* Collects the stopped children that have died, giving them a moment to do so. */
void children_collect(void);

#endif
