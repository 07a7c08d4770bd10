#include "doctor/knowledge/tables.h"

#include "doctor/base/halt.h"

#include <stdlib.h>
#include <string.h>
#include <zstd.h>

static const json_t *newer_tables;

/* Gives the bytes with a zero after them. They are not in the pool, which a caller may release. */
static char *unpack(const struct compressed *compressed)
{
    char *bytes = calloc(compressed->full_size + 1, 1);
    if (!bytes ||
        ZSTD_isError(ZSTD_decompress(bytes, compressed->full_size, compressed->bytes, compressed->size)))
        halt(OUT_OF_MEMORY);
    return bytes;
}

static const char *built_in_text(const char *name)
{
    struct built_in_table *table = BUILT_IN_TABLES;
    while (table->name && !text_is(table->name, name))
        table++;
    if (table->name && !table->text)
        table->text = unpack(&table->compressed);
    return table->text;
}

const json_t *tables_get_built_in(const char *name)
{
    static json_t *parsed;
    if (!parsed)
        parsed = json_object();
    const char *unparsed = json_object_get(parsed, name) ? NULL : built_in_text(name);
    if (unparsed)
        json_object_set_new(parsed, name, json_loads(unparsed, JSON_DECODE_ANY, NULL));
    return json_object_get(parsed, name);
}

const json_t *tables_get(const char *name)
{
    const json_t *newer = json_object_get(newer_tables, name);
    return newer ? newer : tables_get_built_in(name);
}

static json_t *parse_lines_with(const char *text, const char *word)
{
    json_t *rows = json_array();
    for (const char *end = strchrnul(text, '\n'); *end;) {
        const char *line = end + 1;
        end = strchrnul(line, '\n');
        const size_t length = (size_t)(end - line);
        if (memmem(line, length, word, strlen(word)))
            json_array_append_new(rows, json_loadb(line, length, JSON_DISABLE_EOF_CHECK, NULL));
    }
    return rows;
}

const json_t *tables_rows_with(const char *name, const char *word)
{
    static json_t *parsed;
    if (tables_replace(name))
        return tables_get(name);
    if (!parsed)
        parsed = json_object();
    const char *key = format("%s %s", name, word);
    if (!json_object_get(parsed, key))
        json_object_set_new_nocheck(parsed, key, parse_lines_with(built_in_text(name), word));
    return json_object_get(parsed, key);
}

const char *tables_flat_patterns(void)
{
    static const char *flat;
    if (!flat)
        flat = unpack(&FLAT_PATTERNS);
    return flat;
}

bool tables_replace(const char *name)
{
    return json_object_get(newer_tables, name) != NULL;
}

const char *tables_date(void)
{
    return json_string_value(tables_get("date"));
}

void tables_use(const json_t *newer)
{
    newer_tables = newer;
}

bool release_has(struct version release, const char *trait)
{
    EACH_ROW (row, "traits")
        if (text_is(json_get_text(row, "name"), trait))
            return version_within(release, json_get_text(row, "versions"));
    return false;
}
