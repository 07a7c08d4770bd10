/* From the lines that were recognised in a log to its causes. */
#ifndef DOCTOR_CHECK_EXPLANATION_H
#define DOCTOR_CHECK_EXPLANATION_H

#include "doctor/check/check.h"
#include "doctor/probe/log.h"

struct explanation {
    const struct sighting_in_log *sighting;
    struct result result; /* its cause, summary and fix */
    const char *apart;    /* what tells it from the line's other causes, or NULL */
    bool harmless;
    bool alternative; /* another cause of that line is likelier */
    int score;
};
struct explanations LIST(struct explanation);

/* The likeliest cause first, and harmless lines last. */
struct explanations explain_log(struct log log);

/* The first sign of a crash in a log whose findings are all harmless; else NULL. */
const struct sighting_in_log *unexplained_crash(struct log log, struct explanations findings);

#endif
