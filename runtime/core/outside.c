/* Finds outside plugins' files, and adds what they offer. */
#include "core/core.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

#define ENTRY "xlr_plugin_entry"

/* Gives why the file is of no use, if it is not. */
static xlr_error *add_offer(xlr_registry *registry, const char *path)
{
    XLR_AUTO_FREE char *call = xlri_format("dlopen(%s)", path);
    /* Without a slash, the loader would search for it. */
    XLR_AUTO_FREE char *here = xlri_format("./%s", path);
    if (!call || !here)
        return xlri_no_memory();
    xlri_registry_trace(registry, call);
    void *library = dlopen(strchr(path, '/') ? path : here, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return xlri_fail(XLR_LOAD_FAILED, 0, "%s", dlerror());
    const xlr_plugin_desc *const *(*entry)(uint32_t abi) = NULL;
    *(void **)&entry = dlsym(library, ENTRY);
    if (!entry)
        return xlri_fail(XLR_MISSING_SYMBOL, 0, "%s lacks " ENTRY, path);
    const xlr_plugin_desc *const *offer = entry(XLR_PLUGIN_ABI);
    if (!offer || !*offer)
        return xlri_fail(XLR_INCOMPATIBLE, 0, "it offers nothing for plugin ABI %d", XLR_PLUGIN_ABI);
    for (; *offer; offer++)
        XLR_TRY(xlri_registry_add(registry, *offer, path));
    return NULL;
}

static xlr_error *add_file(xlr_registry *registry, const char *path)
{
    struct stat status;
    xlr_error *reason = NULL;
    if (stat(path, &status) != 0)
        reason = xlri_fail(XLR_NOT_FOUND, 0, "%s: %s", path, strerror(errno));
    else
        reason = S_ISREG(status.st_mode) ? add_offer(registry, path)
                                         : xlri_fail(XLR_LOAD_FAILED, 0, "%s is not a file", path);
    return reason ? xlri_registry_add_refused(registry, path, reason) : NULL;
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static xlr_error *add_place(xlr_registry *registry, const char *place)
{
    struct dirent **entries = NULL;
    const int count = scandir(place, &entries, NULL, by_name);
    xlr_error *error = count < 0 ? add_file(registry, place) : NULL;
    for (int i = 0; i < count; i++) {
        XLR_AUTO_FREE char *path = xlri_format("%s/%s", place, entries[i]->d_name);
        if (!error && fnmatch("*.so", entries[i]->d_name, FNM_PERIOD) == 0)
            error = path ? add_file(registry, path) : xlri_no_memory();
        free(entries[i]);
    }
    free((void *)entries);
    return error;
}

xlr_error *xlri_add_outside_plugins(xlr_registry *registry, const char *list)
{
    XLR_AUTO_FREE char *places = strdup(list);
    if (!places)
        return xlri_no_memory();
    char *rest = NULL;
    for (const char *place = strtok_r(places, ":", &rest); place; place = strtok_r(NULL, ":", &rest))
        XLR_TRY(add_place(registry, place));
    return NULL;
}
