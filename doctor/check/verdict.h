/* The one answer that all results add up to. */
#ifndef DOCTOR_CHECK_VERDICT_H
#define DOCTOR_CHECK_VERDICT_H

#include "doctor/check/check.h"

enum {
    EXIT_FINE = 0,
    EXIT_FAULT = 1,
    EXIT_UNKNOWN = 2
};

struct verdict {
    const char *status;
    int exit_status;
    const char *summary;
    const struct result *culprit; /* the first broken link, or NULL */
};

struct verdict verdict_of(const struct facts *facts, struct results results);

/* A finished run. */
struct diagnosis {
    const struct facts *facts;
    struct results results;
    struct verdict verdict;
    double seconds;
};
/* For commands that have results and no verdict. Under `strict` a warning fails. */
int results_exit_status(struct results results, bool strict);

#endif
