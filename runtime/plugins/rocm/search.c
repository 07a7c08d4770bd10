/* Finds ROCm's libraries, in any major version, by reading files alone.
 *
 * A named prefix is the only place searched. Otherwise the order is LD_LIBRARY_PATH, ROCM_PATH, CONDA_PREFIX,
 * /opt/rocm, the loader's cache, /usr and the newest /opt/rocm-N: programs built for ROCm carry their prefix
 * as a run path, which the loader tries before its cache. A library other than HIP is first looked for beside
 * HIP. */
#include "plugins/rocm/search.h"

#include <ctype.h>
#include <dirent.h>
#include <glob.h>
#include <string.h>
#include <sys/stat.h>

#define LOADER_CACHE "/etc/ld.so.cache"

/* Well above every major version so far: HIP is at 7, rocBLAS at 5. */
enum {
    HIGHEST_MAJOR = 12
};

struct search {
    const char *stem;
    char *found;
    char *places;
};

static bool accept_file(struct search *search, char *path)
{
    struct stat status;
    if (path && stat(path, &status) == 0 && S_ISREG(status.st_mode))
        search->found = path;
    else
        free(path);
    return search->found != NULL;
}

/* The highest N of the names stem.N, or -1. */
static long highest_major(const char *folder, const char *stem)
{
    const size_t length = strlen(stem);
    long highest = -1;
    DIR *stream = opendir(folder);
    for (const struct dirent *entry; stream && (entry = readdir(stream));) {
        const char *name = entry->d_name;
        if (strncmp(name, stem, length) != 0 || name[length] != '.' ||
            !isdigit((unsigned char)name[length + 1]))
            continue;
        char *end = NULL;
        long major = strtol(name + length + 1, &end, 10);
        if (!*end && major > highest)
            highest = major;
    }
    if (stream)
        closedir(stream);
    return highest;
}

static bool in_folder(struct search *search, const char *folder)
{
    long major = highest_major(folder, search->stem);
    return (major >= 0 && accept_file(search, xlri_format("%s/%s.%ld", folder, search->stem, major))) ||
           accept_file(search, xlri_format("%s/%s", folder, search->stem));
}

static bool in_prefix(struct search *search, const char *prefix)
{
    static const char *const folders[] = {"lib", "lib64", "lib/x86_64-linux-gnu", "lib/aarch64-linux-gnu",
                                          "core/lib"};
    if (!prefix || !*prefix)
        return false;
    xlri_list_add(&search->places, prefix);
    for (size_t i = 0; i < XLR_COUNT(folders); i++) {
        XLR_AUTO_FREE char *folder = xlri_format("%s/%s", prefix, folders[i]);
        if (folder && in_folder(search, folder))
            return true;
    }
    return false;
}

static bool in_library_path(struct search *search)
{
    const char *variable = getenv("LD_LIBRARY_PATH");
    XLR_AUTO_FREE char *list = variable ? strdup(variable) : NULL;
    char *rest = NULL;
    for (char *folder = list ? strtok_r(list, ":;", &rest) : NULL; folder;
         folder = strtok_r(NULL, ":;", &rest)) {
        /* A library that merely lies in the current folder is nobody's ROCm. */
        if (strcmp(folder, ".") == 0 || strcmp(folder, "./") == 0)
            continue;
        xlri_list_add(&search->places, folder);
        if (in_folder(search, folder))
            return true;
    }
    return false;
}

static bool in_loader_cache(struct search *search)
{
    xlri_list_add(&search->places, LOADER_CACHE);
    return accept_file(search, xlri_ldcache_find(LOADER_CACHE, search->stem));
}

static int newest_first(const void *a, const void *b)
{
    return strverscmp(*(char *const *)b, *(char *const *)a);
}

static bool in_versioned_prefixes(struct search *search)
{
    glob_t prefixes;
    if (glob("/opt/rocm-[0-9]*", GLOB_NOSORT, NULL, &prefixes) != 0)
        return false;
    qsort((void *)prefixes.gl_pathv, prefixes.gl_pathc, sizeof(char *), newest_first);
    for (size_t i = 0; i < prefixes.gl_pathc && !search->found; i++)
        in_prefix(search, prefixes.gl_pathv[i]);
    globfree(&prefixes);
    return search->found != NULL;
}

static bool anywhere(struct search *search)
{
    return in_library_path(search) || in_prefix(search, getenv("ROCM_PATH")) ||
           in_prefix(search, getenv("CONDA_PREFIX")) || in_prefix(search, "/opt/rocm") ||
           in_loader_cache(search) || in_prefix(search, "/usr") || in_versioned_prefixes(search);
}

static bool beside_hip(struct search *search)
{
    if (strcmp(search->stem, XLR_HIP_LIBRARY) == 0)
        return false;
    struct search hip = {.stem = XLR_HIP_LIBRARY};
    if (anywhere(&hip)) {
        *strrchr(hip.found, '/') = '\0';
        in_folder(search, hip.found);
    }
    free(hip.found);
    free(hip.places);
    return search->found != NULL;
}

xlr_error *xlr_rocm_locate(const char *rocm_path, const char *library, char **path)
{
    if (!library || !path)
        return xlri_fail(XLR_INVALID_ARGUMENT, 0, "xlr_rocm_locate needs a library and a place for its path");
    struct search search = {.stem = library};
    bool found = rocm_path ? in_prefix(&search, rocm_path) || in_folder(&search, rocm_path)
                           : beside_hip(&search) || anywhere(&search);
    XLR_AUTO_FREE char *places = search.places;
    *path = search.found;
    return found ? NULL
                 : xlri_fail(XLR_NOT_FOUND, 0, "no %s in %s", library, places ? places : "the given prefix");
}
