#include "doctor/commands/explain/otherwise.h"

#include "doctor/commands/explain/windows.h"
#include "doctor/knowledge/situation.h"
#include "doctor/knowledge/tables.h"
#include "doctor/subjects/packages/supply.h"
#include "doctor/subjects/python/packages.h"

#include <fnmatch.h>

#define UNKNOWN "unknown"

enum {
    MOST_STEPS = 5
};

static const char *place_of(const struct background *background, const struct finding *finding)
{
    if (background->situation & IN_SLURM)
        return "job";
    if (background->situation & IN_CONTAINER)
        return "container";
    if (background->situation & IN_WSL)
        return "wsl";
    if (is_from_windows(background))
        return "windows";
    return bindings_value(finding->bindings, PLACEHOLDER_UNIT) ? "service" : UNKNOWN;
}

/* A finished finding has the system that its fix assumes, which the log may not show. */
static bool shows_system(const struct background *background, const struct finding *finding)
{
    const struct finding as_logged = {.cause = finding->cause, .bindings = finding->bindings};
    return supply_knows_system(background->facts, &as_logged);
}

/* What a row can ask about, by name. */
static json_t *what_is_known(const struct background *background, const struct reading *reading,
                             const struct finding *finding)
{
    const char *commands = texts_join(finding->fix.commands, "\n");
    const struct {
        const char *name, *value;
    } members[] = {
        {"cause",
         format("%s/%s", cause_row(finding->cause)->id, text_or(CAUSE_ROWS[finding->cause].variant, ""))},
        {"line", reading->match->line},
        {"fix", format("%s\n%s", finding->fix.summary, commands)},
        {"commands", commands},
        {"gfx", bindings_value(finding->bindings, PLACEHOLDER_GFX)},
        {"program", reading->program},
        {"place", place_of(background, finding)},
        {"python", python_of(background->facts)->interpreter},
        {"system", shows_system(background, finding) ? "known" : NULL},
    };
    json_t *known = json_object();
    for (size_t i = 0; i < LENGTH(members); i++)
        json_object_set_new(known, members[i].name, json_text(text_or(members[i].value, UNKNOWN)));
    return known;
}

static bool fits_any(const json_t *value, const json_t *patterns)
{
    EACH_ITEM (pattern, patterns)
        if (value && fnmatch(json_string_value(pattern), json_string_value(value), FNM_CASEFOLD) == 0)
            return true;
    return false;
}

static size_t count_met(const json_t *known, const json_t *conditions)
{
    const char *name = NULL;
    const json_t *patterns = NULL;
    size_t met = 0;
    json_object_foreach ((json_t *)conditions, name, patterns)
        met += fits_any(json_object_get(known, name), patterns);
    return met;
}

struct texts steps_otherwise(const struct background *background, const struct reading *reading,
                             const struct finding *finding)
{
    json_t *known = what_is_known(background, reading, finding);
    struct texts steps = {0};
    EACH_ITEM (row, tables_get_built_in("otherwise")) {
        const json_t *when = json_object_get(row, "when");
        if (steps.count < MOST_STEPS && count_met(known, when) == json_object_size(when) &&
            !count_met(known, json_object_get(row, "unless")))
            texts_add(&steps, json_get_text(row, "advice"));
    }
    json_decref(known);
    return steps;
}
