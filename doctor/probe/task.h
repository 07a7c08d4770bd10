/* What came of running vendor code in a child: a job is one child, and a task one thing that it tried. */
#ifndef DOCTOR_PROBE_TASK_H
#define DOCTOR_PROBE_TASK_H

#include "doctor/base/json.h"
#include "kernels/proof.h"

enum outcome {
    TASK_RETURNED,    /* with an error or without */
    TASK_CRASHED,     /* the child died in it */
    TASK_HUNG,        /* one step outlasted the deadline */
    TASK_OUT_OF_TIME, /* the deadline came while it was still making progress, or before it began */
    TASK_NOT_REACHED, /* the child ended in an earlier task */
    TASK_NO_CHILD,    /* the child could not be started */
};

struct task {
    const char *name;
    enum outcome outcome;
    const char *step;    /* the vendor call that it last began */
    const char *message; /* the error, or how the child ended */
    const char *output;  /* what was printed meanwhile, with its middle cut if long */
    double seconds;

    xlr_code code;
    int vendor_code;
    struct tally tally;
    const json_t *data; /* whatever else the worker reported, as worker/worker.h lists it */
};

struct job {
    struct tasks LIST(struct task) tasks;
    struct task unbegun; /* stands for each task that the child never began */
};

/* Never NULL. */
const struct task *job_task(const struct job *job, const char *name);
bool job_began(const struct job *job, const char *name);
/* Whether it returned, without an error and without a wrong value. */
bool task_succeeded(const struct task *task);

#endif
