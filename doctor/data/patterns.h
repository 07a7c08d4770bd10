/* What lines of a log mean, from patterns.json. docs/architecture.md describes a row. */
#ifndef DOCTOR_DATA_PATTERNS_H
#define DOCTOR_DATA_PATTERNS_H

#include "doctor/base/text.h"

enum weight {
    WEIGHT_NONE, /* the row only remembers what it captures */
    WEIGHT_SYMPTOM,
    WEIGHT_LIKELY,
    WEIGHT_CERTAIN
};

struct pattern {
    const char *phrase, *regex;
    struct texts names;  /* of the regex's groups */
    struct texts causes; /* the likeliest first, each as "id" or "id/variant" */
    enum weight weight;
    struct texts with, without;
    const char *summary, *apart;
    struct texts values; /* as "name=value": what the line implies without saying it */
};
struct patterns LIST(struct pattern);

/* The heaviest first, and else in the order of the file. */
struct patterns patterns_all(void);

#endif
