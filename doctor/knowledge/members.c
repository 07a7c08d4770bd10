#include "doctor/knowledge/members.h"

static void add(struct members *members, const char *name, const char *text)
{
    if (text)
        *APPEND(*members) = (struct member){.name = name, .text = text};
}

static void add_value(struct members *members, const char *name, const json_t *value)
{
    const char *key = NULL;
    const json_t *inner = NULL;
    add(members, name, json_string_value(value));
    if (json_is_true(value))
        add(members, name, "");
    if (json_is_integer(value))
        add(members, name, format("%" JSON_INTEGER_FORMAT, json_integer_value(value)));
    EACH_ITEM (item, value)
        add(members, name, json_string_value(item));
    json_object_foreach ((json_t *)value, key, inner)
        if (json_is_string(inner))
            add(members, name, format("%s=%s", key, json_string_value(inner)));
}

struct members members_of(const json_t *row)
{
    struct members members = {0};
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach ((json_t *)row, name, value)
        add_value(&members, name, value);
    return members;
}
