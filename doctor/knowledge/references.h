/* What rows of the tables say of the causes that are compiled in. A row can name a cause and give its
 * placeholders values, and never holds a command. */
#ifndef DOCTOR_KNOWLEDGE_REFERENCES_H
#define DOCTOR_KNOWLEDGE_REFERENCES_H

#include "doctor/knowledge/causes.h"

#include <jansson.h>

/* By "id" or "id/variant". Newer tables may name a variant that this build lacks, and then it is the plain
 * cause. */
enum cause row_cause(const char *name);
/* The member "values". One that is more than a plain word, such as a path, is left out. */
struct bindings row_values(const json_t *row);
/* The same for one of them. */
void row_add_value(struct bindings *values, const char *name, const char *value);

/* Each name in a row that this build does not know, in words. `causes` are between spaces. */
void row_check_names(const json_t *row, const char *causes, struct texts *mistakes);

/* That member's phrases, with those of each list, such as @amd, in the place of its name. */
struct texts row_phrases(const json_t *row, const char *key);
/* The same for one entry. */
struct texts phrases_of_entry(const char *entry);

#endif
