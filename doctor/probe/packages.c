/* The frameworks' packages in a Python environment. */
#include "doctor/base/glob.h"
#include "doctor/formats/distribution.h"
#include "doctor/probe/python.h"
#include "doctor/probe/sys.h"

#include <string.h>

static const struct sys HERE = {0};

static void add_package(struct python *python, const char *site, const char *folder)
{
    const char *text = sys_read(&HERE, format("%s/METADATA", folder));
    const struct metadata metadata =
        metadata_parse(text_or(text, text_or(sys_read(&HERE, format("%s/PKG-INFO", folder)), "")));
    struct package package = {metadata.name, metadata.version, site, metadata.requires};
    if (!package.name || !package.version)
        return;
    EACH (known, python->packages) {
        if (!text_is(known->name, package.name))
            continue;
        /* Two in one folder are what an interrupted upgrade leaves. */
        const bool newer = known->site == site && version_compare(version_parse(package.version, NULL),
                                                                  version_parse(known->version, NULL)) > 0;
        *APPEND(python->shadowed) = newer ? *known : package;
        *known = newer ? package : *known;
        return;
    }
    *APPEND(python->packages) = package;
}

/* A checkout on the path has no metadata. */
static void add_checkout(struct python *python, const char *site)
{
    const char *line = text_field(sys_read(&HERE, format("%s/jax/version.py", site)), "_version =");
    EACH (known, python->packages)
        line = text_is(known->name, "jax") ? NULL : line;
    if (line && line[0] && line[1])
        *APPEND(python->packages) =
            (struct package){"jax", text_copy(line + 1, strcspn(line + 1, "\"'")), site};
}

void python_read_packages(struct python *python)
{
    static const char *const patterns[] = {"jax[-.]*-info", "jaxlib[-.]*-info", "jax[-_]rocm*-info",
                                           "jax[-_]cuda*-info", "torch[-.]*-info"};
    python->packages = python->shadowed = (struct packages){0};
    EACH (site, python->sites) {
        for (size_t i = 0; i < LENGTH(patterns); i++) {
            const struct texts folders = glob_paths(format("%s/%s", glob_literal(*site), patterns[i]));
            EACH (folder, folders)
                add_package(python, *site, *folder);
        }
        add_checkout(python, *site);
    }
}

struct texts python_files(const struct python *python, const char *pattern)
{
    struct texts paths = {0};
    for (size_t i = 0; i < python->sites.count && !paths.count; i++)
        paths = glob_paths(format("%s/%s", glob_literal(python->sites.items[i]), pattern));
    return paths;
}

const char *python_file(const struct python *python, const char *pattern)
{
    const struct texts paths = python_files(python, pattern);
    return paths.count ? paths.items[0] : NULL;
}

bool is_plugin_finder(const char *path)
{
    static const char *const finders[] = {PLUGIN_FINDERS};
    return texts_have((struct texts){(const char **)finders, LENGTH(finders)}, path);
}
