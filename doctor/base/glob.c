#include "doctor/base/glob.h"

#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

const char *glob_literal(const char *text)
{
    char *pattern = pool_alloc((2 * strlen(text)) + 1);
    for (char *end = pattern; *text; *end++ = *text++)
        if (strchr("*?[\\", *text))
            *end++ = '\\';
    return pattern;
}

struct texts glob_paths(const char *pattern)
{
    struct texts paths = {0};
    glob_t found;
    if (glob(pattern, 0, NULL, &found) != 0)
        return paths;
    for (size_t i = 0; i < found.gl_pathc; i++)
        texts_add(&paths, format("%s", found.gl_pathv[i]));
    globfree(&found);
    return paths;
}

const char *glob_first(const char *folder, const char *pattern)
{
    struct texts paths = glob_paths(format("%s/%s", glob_literal(folder), pattern));
    return paths.count ? paths.items[0] : NULL;
}

const char *path_real(const char *path)
{
    char real[PATH_MAX];
    return realpath(path, real) ? format("%s", real) : path;
}
