#include "doctor/data/causes.h"

#include <string.h>

struct causes causes_all(void)
{
    static const struct cause *const tables[] = {DRIVER_CAUSES,    ACCESS_CAUSES,  GPU_CAUSES,
                                                 RUNTIME_CAUSES,   LIBRARY_CAUSES, MIOPEN_CAUSES,
                                                 FRAMEWORK_CAUSES, WHEEL_CAUSES,   LOG_CAUSES};
    struct causes all = {0};
    for (size_t i = 0; i < LENGTH(tables); i++)
        for (const struct cause *cause = tables[i]; cause->id; cause++)
            *APPEND(all) = cause;
    return all;
}

const struct cause *cause_find(const char *id)
{
    struct causes all = causes_all();
    EACH (cause, all)
        if (text_is((*cause)->id, id))
            return *cause;
    return NULL;
}

const char *scope_name(enum scope scope)
{
    static const char *const names[] = {"node", "container", "environment"};
    return names[scope];
}

static const char *value_of(const char *name, struct bindings bindings, bool for_shell)
{
    EACH (binding, bindings)
        if (text_is(binding->name, name) && binding->value)
            return for_shell && !binding->quoted ? text_shell_word(binding->value) : binding->value;
    return format("<%s>", name);
}

static const char *fill(const char *pattern, struct bindings bindings, bool for_shell)
{
    struct texts pieces = {0};
    for (const char *open; pattern && (open = strchr(pattern, '{'));) {
        size_t length = strspn(open + 1, "abcdefghijklmnopqrstuvwxyz_");
        bool placeholder = length > 0 && open[length + 1] == '}';
        texts_add(&pieces, text_copy(pattern, (size_t)(open - pattern)));
        texts_add(&pieces, placeholder ? value_of(text_copy(open + 1, length), bindings, for_shell) : "{");
        pattern = open + (placeholder ? length + 2 : 1);
    }
    return pattern ? format("%s%s", texts_join(pieces, ""), pattern) : NULL;
}

struct fix remedy_fill(const struct remedy *remedy, struct bindings bindings)
{
    struct fix fix = {.summary = fill(remedy->summary, bindings, false),
                      .verify = fill(remedy->verify, bindings, true)};
    for (size_t i = 0; i < LENGTH(remedy->commands) && remedy->commands[i]; i++)
        texts_add(&fix.commands, fill(remedy->commands[i], bindings, true));
    return fix;
}

struct fix cause_fix(const struct cause *cause, const char *variant, unsigned situation,
                     struct bindings bindings)
{
    const struct remedy *remedy = cause->remedies;
    while (remedy[1].summary && ((remedy->variant && !text_is(remedy->variant, variant)) ||
                                 (remedy->where && !(remedy->where & situation))))
        remedy++;
    struct fix fix = remedy_fill(remedy, bindings);
    if (cause->scope == SCOPE_NODE && !remedy->where && !remedy->in_place && (situation & IN_CONTAINER))
        fix.summary = format("On the host, outside the container: %s", fix.summary);
    return fix;
}
