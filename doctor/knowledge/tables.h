/* The one loader of the tables: products, releases, targets, defects, patterns, and those of the
 * applications. */
#ifndef DOCTOR_KNOWLEDGE_TABLES_H
#define DOCTOR_KNOWLEDGE_TABLES_H

#include "doctor/base/json.h"
#include "doctor/formats/version.h"

/* The table of that name, from the newer tables if they have it, or else the built-in one; NULL if there is
 * none. */
const json_t *tables_get(const char *name);
/* At least those of its rows that have the word somewhere. It spares the quick level the parsing of the
 * others. */
const json_t *tables_rows_with(const char *name, const char *word);
/* Whether the newer tables have it. */
bool tables_replace(const char *name);
/* The day on which the tables were true. */
const char *tables_date(void);
/* From now on tables_get() looks here first. */
void tables_use(const json_t *newer);

/* Loops with `row` as each row of a table. */
#define EACH_ROW(row, table) EACH_ITEM (row, tables_get(table))

/* Whether a release has a trait, such as TRAIT_ROCM_HAS_SEPARATE_HSAKMT. An unknown release has none. */
bool release_has(struct version release, const char *trait);

/* With zstd. */
struct compressed {
    const char *bytes;
    size_t size, full_size;
};

/* Made by the build; ends with an empty entry. Each is unpacked and parsed when it is first asked for. */
struct built_in_table {
    const char *name;
    struct compressed compressed;
    const char *text; /* of a large table, NULL until then */
};
extern struct built_in_table BUILT_IN_TABLES[];
const json_t *tables_get_built_in(const char *name);

/* The built-in table "patterns" once more, without its examples, since its JSON is slow to parse. A row is
 * the name and the text of each of its members_of(), each ended by a zero, and then an empty name. An empty
 * row ends the table. */
const char *tables_flat_patterns(void);
extern const struct compressed FLAT_PATTERNS;

#endif
