/* The known causes: why each happens and how to fix it, written once for live checks and the manual. */
#ifndef DOCTOR_DATA_CAUSES_H
#define DOCTOR_DATA_CAUSES_H

#include "doctor/data/situation.h"

/* Whose fault it is: the machine's, that of the container, job or login, or that of the user's software. */
enum scope {
    SCOPE_NODE,
    SCOPE_CONTAINER,
    SCOPE_ENVIRONMENT
};

/* Texts may hold placeholders such as {gid}, which a check fills in. */
struct remedy {
    const char *variant; /* only for this variant of the cause; NULL for any */
    unsigned where;      /* only in one of these situations; 0 for any */
    const char *summary;
    const char *commands[4];
    const char *verify; /* NULL: run the doctor again */
    bool in_place;      /* for a fault of the node: the fix needs no access to the host */
};

struct cause {
    const char *id;
    enum scope scope;
    const char *explanation;
    /* The first that applies is taken. The list ends with an empty entry, after one that always applies. */
    const struct remedy *remedies;
};

#define REMEDIES(...) ((const struct remedy[]){__VA_ARGS__, {0}})

/* One table for each layer; each ends with an empty entry. */
extern const struct cause DRIVER_CAUSES[], ACCESS_CAUSES[], GPU_CAUSES[], RUNTIME_CAUSES[], LIBRARY_CAUSES[],
    MIOPEN_CAUSES[], FRAMEWORK_CAUSES[], WHEEL_CAUSES[], LOG_CAUSES[];

struct causes LIST(const struct cause *);
struct causes causes_all(void);
/* NULL if there is none. */
const struct cause *cause_find(const char *id);
const char *scope_name(enum scope scope);

struct binding {
    const char *name, *value;
    bool quoted; /* it is shell words already */
};
struct bindings LIST(struct binding);

struct fix {
    const char *summary;
    struct texts commands;
    const char *verify;
};

/* Fills a remedy in. In commands a value becomes one shell word; a placeholder without one shows as <name>.
 */
struct fix remedy_fill(const struct remedy *remedy, struct bindings bindings);
struct fix cause_fix(const struct cause *cause, const char *variant, unsigned situation,
                     struct bindings bindings);

/* What the cause's placeholders usually stand for, where only a log is at hand. */
struct bindings cause_assumptions(const struct cause *cause);

/* The cause, as "id" or "id/variant", that this output of a vendor's library gives away; or NULL. */
const char *cause_from_output(const char *output);

#endif
