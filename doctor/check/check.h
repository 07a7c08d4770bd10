/* Checks judge facts, and do no I/O. A new check is one row in table.c and one function. */
#ifndef DOCTOR_CHECK_CHECK_H
#define DOCTOR_CHECK_CHECK_H

#include "doctor/data/causes.h"
#include "doctor/probe/probes.h"

enum status {
    STATUS_PASS,
    STATUS_WARN,
    STATUS_FAIL,
    STATUS_SKIP,
    STATUS_ERROR
};

struct result {
    const struct check *check;
    const struct facts *facts;
    const struct gpu *gpu; /* the one that it is about, or NULL */
    enum status status;
    const char *summary;
    struct texts evidence;
    double seconds;

    const struct cause *cause;
    const char *variant;
    struct bindings bindings;
    struct fix fix;
    enum {
        AS_ITS_CAUSE,
        THE_NODES,
        NOT_THE_NODES
    } whose; /* where more is known than the cause says, since a node is drained for its own faults alone */

    const char *blocked_by; /* a skip: the check that kept this one from running */
    bool not_asked;         /* a skip that the options asked for */
    bool harmless;          /* a skip after which dependants still run */
    bool dead_end;          /* a warning after which dependants do not run */
    bool inconclusive;      /* a skip that leaves the verdict unknown */
    bool hopeless;          /* a failure that no release of the software avoids */
    bool waived;            /* a fault or a doubt that the user has said does not count */
    bool unofficial;        /* a pass that AMD does not vouch for */
};
struct results LIST(struct result);

enum {
    ON_HARDWARE = 1 << 0, /* skipped by --no-gpu */
    ON_SOFTWARE = 1 << 1, /* skipped in a recording without --rocm */
    ON_EACH_GPU = 1 << 2, /* one result for each visible GPU */
    HEADLINE = 1 << 3,    /* when its group passes, the last such check speaks for it */
    LISTED = 1 << 4,      /* when its group passes, the names of these are listed */
    QUIET = 1 << 5,       /* when it is skipped, the short report does not mention its group */
    ON_PYTHON = 1 << 6,   /* skipped in a recording without --python */
    OWN_SCOPE = 1 << 7,   /* its faults have its own scope, whatever their cause */
};

struct check {
    const char *id;
    const char *group; /* its line in the short report */
    const char *title;
    enum level level;
    enum scope scope; /* while it passes; a fault has the scope of its cause */
    unsigned flags;
    const char *needs[3]; /* earlier checks that must have passed */
    const char *after[4]; /* earlier checks that must not have failed */
    const struct probe *probe;
    void (*judge)(const struct facts *facts, struct result *result);
};

/* In the order of the chain, from the hardware up. Ends with an empty entry. */
extern const struct check CHECKS[];

const char *status_name(enum status status);

/* A judge concludes with one of these; the last call stands. `cause` is "id" or "id/variant". */
PRINTF(2) void pass(struct result *result, const char *summary, ...);
PRINTF(2) void skip(struct result *result, const char *summary, ...);
PRINTF(2) void broke(struct result *result, const char *summary, ...);
PRINTF(3) void warn(struct result *result, const char *cause, const char *summary, ...);
PRINTF(3) void fail(struct result *result, const char *cause, const char *summary, ...);

/* Takes back an earlier conclusion, leaving a skip that counts for nothing. */
void set_aside(struct result *result, const char *summary);

PRINTF(2) void evidence(struct result *result, const char *line, ...);
/* Gives a value to a placeholder of the fix. */
void fill_in(struct result *result, const char *name, const char *value);
void fill_in_words(struct result *result, const char *name, struct texts words);

/* Runs the check's judge, and works out the fix. */
void judge(struct result *result);
void work_out_fix(struct result *result);
/* Whose fault it is, or would be. */
enum scope result_scope(const struct result *result);

#endif
