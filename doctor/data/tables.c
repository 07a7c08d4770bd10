#include "doctor/data/tables.h"

#include "doctor/data/support.h"
#include "kernels/embed.h"

#include <fnmatch.h>
#include <time.h>

EMBED(support_json, "doctor/data/support.json");

static const json_t *in_use;

const json_t *built_in_tables(void)
{
    static json_t *tables;
    if (!tables)
        tables = json_loads(support_json, 0, NULL);
    return tables;
}

const json_t *support_tables(void)
{
    return in_use ? in_use : built_in_tables();
}

void tables_use(const json_t *tables)
{
    in_use = tables;
}

static bool all_are(const json_t *array, json_type type)
{
    for (size_t i = 0; i < json_array_size(array); i++)
        if (json_typeof(json_array_get(array, i)) != type)
            return false;
    return true;
}

/* Of the same type, and where ours begins with a digit, as versions and dates do, so does theirs. */
static bool alike(const json_t *ours, const json_t *theirs)
{
    if (!theirs || (json_typeof(ours) != json_typeof(theirs) && !json_is_boolean(ours)))
        return false;
    if (json_is_string(ours))
        return *json_string_value(theirs) && (fnmatch("[0-9]*", json_string_value(ours), 0) ||
                                              !fnmatch("[0-9]*", json_string_value(theirs), 0));
    return !json_array_size(ours) || all_are(theirs, json_typeof(json_array_get(ours, 0)));
}

/* A row needs the members that all of ours have. The others, and unknown ones, it may have. */
static const char *row_problem(const json_t *ours, const json_t *row)
{
    const char *key = NULL;
    const json_t *value = NULL;
    json_object_foreach (json_array_get(ours, 0), key, value) {
        bool everywhere = true;
        for (size_t i = 0; i < json_array_size(ours); i++) {
            const json_t *member = json_object_get(json_array_get(ours, i), key);
            everywhere &= member && !json_is_null(member);
        }
        if ((everywhere || json_object_get(row, key)) && !alike(value, json_object_get(row, key)) &&
            (everywhere || !json_is_null(json_object_get(row, key))))
            return key;
    }
    return NULL;
}

const char *tables_problem(const json_t *tables)
{
    const char *key = NULL;
    const json_t *ours = NULL;
    if (!json_equal(json_object_get(tables, "format"), json_object_get(built_in_tables(), "format")))
        return json_get_number(tables, "format") > 0 ? "they are in a format for a newer rocm-doctor"
                                                     : "they are no support tables";
    const char *date = text_or(json_get_text(tables, "date"), "");
    if (fnmatch("2[0-9][0-9][0-9]-[01][0-9]-[0-3][0-9]", date, 0) != 0 ||
        !text_is(strptime(date, "%Y-%m-%d", &(struct tm){0}), ""))
        return "they have no date, such as 2026-12-31";
    json_object_foreach ((json_t *)built_in_tables(), key, ours) {
        const json_t *theirs = json_object_get(tables, key);
        if (!alike(ours, theirs) || json_array_size(theirs) < json_array_size(ours) / 2)
            return format("'%s' is missing, cut short or of the wrong kind", key);
        for (size_t i = 0; json_is_object(json_array_get(ours, 0)) && i < json_array_size(theirs); i++)
            if (row_problem(ours, json_array_get(theirs, i)))
                return format("row %zu of '%s' has no fitting '%s'", i + 1, key,
                              row_problem(ours, json_array_get(theirs, i)));
    }
    return NULL;
}
