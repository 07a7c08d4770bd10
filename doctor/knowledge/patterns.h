/* What lines of a log mean, from the table "patterns". docs/knowledge.md describes a row. */
#ifndef DOCTOR_KNOWLEDGE_PATTERNS_H
#define DOCTOR_KNOWLEDGE_PATTERNS_H

#include "doctor/knowledge/causes.h"

enum weight {
    WEIGHT_NONE, /* the row only remembers what it captures */
    WEIGHT_SYMPTOM,
    WEIGHT_LIKELY,
    WEIGHT_CERTAIN
};

/* A pattern counts only in a log where none of an earlier resort shows a fault. */
enum resort {
    RESORT_FIRST,
    RESORT_LAST,
    RESORT_GUESS,
    RESORT_GENERAL /* for a whole class of errors, such as any that a compiler gives */
};

/* What a line of the kernel's log tells of. */
enum kernel_event {
    EVENT_NONE,
    EVENT_REFUSAL,       /* why the driver did not take a card */
    EVENT_GIVING_UP,     /* only that it did not */
    EVENT_PROGRAM_FAULT, /* a user's kernel went wrong */
    EVENT_CORRECTED,     /* an error that did no harm */
    EVENT_TROUBLE,       /* a hang, a reset, heat or a link's error */
    EVENT_LOSS,          /* the GPU is gone, or could not be reset */
    EVENT_DAMAGE,        /* data was spoilt */
    EVENT_REMOVAL,       /* the driver let go of the GPU */
    EVENT_RECOVERY,      /* the GPU was reset, or started anew */
};
/* As the table and the report have it, such as "program-fault". */
const char *kernel_event_name(enum kernel_event event);

struct pattern {
    const char *phrase, *regex;
    struct texts names;                    /* of the regex's groups */
    struct causes LIST(enum cause) causes; /* the likeliest first */
    enum weight weight;
    struct texts with, without; /* phrases, and names of lists of them */
    const char *summary, *apart;
    const char *example;    /* only from patterns_with_examples() */
    struct bindings values; /* what the line implies without saying it */
    enum kernel_event event;
    enum resort resort;
    bool or_no_maker; /* without `with` it is a guess, unless another maker's GPU is named */
    bool in_children;

    /* For a row without a weight, which is a clue. */
    const char *program;   /* the application that wrote the log */
    unsigned situation;    /* where it ran */
    bool each;             /* it remembers every different value, and not only the first */
    bool unless_explained; /* it passes over a line that a row with a weight matches */
};
struct patterns LIST(struct pattern);

/* The heaviest first, and else in the order of the table; then the guesses, the general rows and the
 * clues. Last comes a clue for each phrase that a known defect asks about. */
struct patterns patterns_all(void);
/* Those that settle the cause when one of the doctor's own children prints the line. A child is known to run
 * on ROCm, so they need no `with`. */
struct patterns patterns_for_children(void);
/* Those that tell of an event in the kernel's log. They too need no `with`. */
struct patterns patterns_for_kernel(void);
/* The built-in ones that show a fault, in the order of the table. This is slow, since it parses their JSON.
 */
struct patterns patterns_with_examples(void);

/* Whether it is neither a clue nor for a harmless line. */
bool pattern_is_fault(const struct pattern *pattern);
/* Its summary, filled in and without the full stop, as a finding's is. */
const char *pattern_clause(const struct pattern *pattern, struct bindings values);
/* What the table has that this build cannot use, in words. */
struct texts patterns_mistakes(void);

#endif
