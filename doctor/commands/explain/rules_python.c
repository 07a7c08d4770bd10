#include "doctor/commands/explain/rules.h"

#include "doctor/commands/explain/traceback.h"
#include "doctor/knowledge/tables.h"

#include <string.h>

/* The folder just inside one that holds a program's extensions, as in "custom_nodes/NAME/nodes.py". */
static const char *extension_in(const char *path)
{
    EACH_ROW (row, "folders_of_extensions") {
        const char *folder = json_string_value(row);
        const char *at = path && folder ? strstr(path, folder) : NULL;
        if (at)
            return text_copy(at + strlen(folder), strcspn(at + strlen(folder), "/"));
    }
    return NULL;
}

/* Images keep such packages as checkouts, outside any site. */
static const char *package_built_for_rocm_in(const char *path)
{
    const char *package = package_in(path);
    EACH_ITEM (row, tables_get_built_in("packages_built_for_rocm")) {
        const char *name = json_string_value(row);
        if (package ? text_is(package, name)
                    : text_has(format("/%s", text_or(path, "")), format("/%s/", name)))
            return name;
    }
    return NULL;
}

/* The package or extension that a file belongs to, and the cause that blames it. */
struct owner {
    const char *name; /* NULL for the user's own file */
    enum cause cause;
};

static struct owner owner_of(const char *path)
{
    const char *built_for_rocm = package_built_for_rocm_in(path);
    if (built_for_rocm)
        return (struct owner){.name = built_for_rocm,
                              .cause = CAUSE_PYTHON_PACKAGES_DO_NOT_FIT__BUILD_FOR_ROCM};
    const char *package = package_in(path);
    if (package)
        return (struct owner){.name = package, .cause = CAUSE_PYTHON_PACKAGES_DO_NOT_FIT__PACKAGE};
    return (struct owner){.name = extension_in(path), .cause = CAUSE_PYTHON_PACKAGES_DO_NOT_FIT__EXTENSION};
}

/* Neither a launcher, such as bin/vllm, nor Python's own library, which starts threads and processes. */
static bool may_be_script(const char *path)
{
    return text_ends(path, ".py") && !text_has(path, "/lib/python3") && !text_has(path, "/Lib/");
}

bool is_users_own_mistake(const struct log_match *match)
{
    if (match->pattern->causes.items[0] != CAUSE_PYTHON_PACKAGES_DO_NOT_FIT__ONLY_IN_PACKAGES)
        return false;
    const char *path = last_file_before(match);
    const char *caller = calling_file_before(match);
    /* A framework passes its caller's arguments on, as from model(x) to forward(). */
    if (text_has(match->line, "TypeError: ") && package_built_for_rocm_in(path) && may_be_script(caller))
        path = caller;
    return path && !owner_of(path).name;
}

void weigh_python_error(struct reading *reading)
{
    /* A row that names another variant knows better. */
    const enum cause first = reading->causes.items[0];
    if (first != CAUSE_PYTHON_PACKAGES_DO_NOT_FIT &&
        first != CAUSE_PYTHON_PACKAGES_DO_NOT_FIT__ONLY_IN_PACKAGES)
        return;
    const struct owner owner = owner_of(last_file_before(reading->match));
    if (!text_or(owner.name, NULL))
        return;
    reading_set(reading, PLACEHOLDER_CALLER, text_clean(owner.name));
    reading->causes.items[0] = owner.cause;
}
