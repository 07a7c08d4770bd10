/* From the lines that were recognised in a log to its causes. */
#ifndef DOCTOR_COMMANDS_EXPLAIN_EXPLANATION_H
#define DOCTOR_COMMANDS_EXPLAIN_EXPLANATION_H

#include "doctor/commands/explain/reading.h"
#include "doctor/engine/verdict.h"
#include "doctor/formats/ending.h"

struct explanation {
    const struct reading *reading;
    struct finding finding; /* its cause, summary and fix */
    const char *apart;      /* what tells it from the line's other causes, or NULL */
    const char *decide;     /* the command that does, or NULL if there is nothing to decide */
    struct texts otherwise; /* what to try if the fix does not help, or does not fit */
    size_t place;           /* among the line's causes; 0 for the likeliest */
    size_t more_lines;      /* that point to the same cause */
    bool harmless;
};

struct explained_log {
    struct explanations
        LIST(struct explanation) explanations; /* the likeliest first, and harmless lines last */
    const struct log_match
        *unexplained;                  /* the first sign of a failure, if none of them is a fault; or NULL */
    const struct explanation *closest; /* a guess by likeness, if nothing explains the log; or NULL */
};

/* `here` is a diagnosis of the machine that the log came from, or NULL. `look_closer` is the command to give
 * where too little is known to write a fix's own. */
struct explained_log explain_log(struct log log, const struct ending *ending, const struct diagnosis *here,
                                 const char *look_closer);
/* Whether no line is known, or a failure has no cause among the explanations. */
bool is_unrecognised(struct explained_log log);

#endif
