#include "doctor/knowledge/references.h"

#include "doctor/base/json.h"
#include "doctor/formats/template.h"
#include "doctor/knowledge/tables.h"

#include <ctype.h>
#include <string.h>

enum cause row_cause(const char *name)
{
    const enum cause exact = cause_named(name);
    return exact || !name ? exact : cause_named(text_copy(name, strcspn(name, "/")));
}

static bool is_plain_word(const char *text)
{
    return text && isalnum((unsigned char)*text) && !strchr(text, '/') && text_shell_word(text) == text;
}

void row_add_value(struct bindings *values, const char *name, const char *value)
{
    if (placeholder_named(name) && is_plain_word(value))
        *APPEND(*values) = (struct binding){.name = placeholder_named(name), .value = value};
}

struct bindings row_values(const json_t *row)
{
    struct bindings values = {0};
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach (json_object_get(row, "values"), name, value)
        row_add_value(&values, name, json_string_value(value));
    return values;
}

struct texts phrases_of_entry(const char *entry)
{
    if (*entry == '@')
        return json_get_texts(tables_get("phrase_lists"), entry);
    struct texts itself = {0};
    texts_add(&itself, entry);
    return itself;
}

struct texts row_phrases(const json_t *row, const char *key)
{
    const struct texts given = json_get_texts(row, key);
    struct texts all = {0};
    EACH (entry, given)
        texts_add_all(&all, phrases_of_entry(*entry));
    return all;
}

void row_check_names(const json_t *row, const char *causes, struct texts *mistakes)
{
    const struct texts cause_names = text_words(causes);
    EACH (name, cause_names)
        if (!cause_named(*name))
            texts_add(mistakes, format("there is no cause '%s'", *name));

    struct texts placeholders = text_words(json_get_text(row, "names"));
    texts_add_all(&placeholders, template_placeholders(json_get_text(row, "summary")));
    texts_add_all(&placeholders, template_placeholders(json_get_text(row, "apart")));
    EACH (name, placeholders)
        if (!placeholder_named(*name) && !text_is(*name, "_"))
            texts_add(mistakes, format("there is no placeholder '%s'", *name));

    if (row_values(row).count != json_object_size(json_object_get(row, "values")))
        texts_add(mistakes, format("the values of '%s' must be plain words for known placeholders",
                                   text_or(json_get_text(row, "summary"), "")));
}
