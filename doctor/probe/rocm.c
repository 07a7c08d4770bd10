/* The ROCm installation and its release, from files alone. */
#include "doctor/probe/probes.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const char *real_path(const char *path)
{
    char real[PATH_MAX];
    return realpath(path, real) ? format("%s", real) : path;
}

static const char *prefix_of(const char *library)
{
    const char *folder = real_path(path_folder(library));
    if (text_has(path_base(folder), "-linux-"))
        folder = path_folder(folder);
    return text_starts(path_base(folder), "lib") ? path_folder(folder) : folder;
}

/* Up to ROCm 7.2 HIP has ROCm's major and minor. AMD's builds end in the whole release, as in
 * libamdhip64.so.6.2.60204; others end in a build number. Later HIPs are numbered apart from ROCm. */
static struct version release_from_name(const char *library)
{
    const char *suffix = strstr(path_base(real_path(library)), ".so.");
    struct version hip = version_parse(suffix ? suffix + strlen(".so.") : NULL, NULL);
    if (hip.count < 2 || !version_within(hip, "3.0-7.2"))
        return (struct version){0};
    bool spells_release = hip.count > 2 && hip.part[2] / 100 == (hip.part[0] * 100) + hip.part[1];
    return (struct version){spells_release ? 3 : 2, {hip.part[0], hip.part[1], hip.part[2] % 100}};
}

static const char *locate(const char *prefix, const char *library, const char **searched)
{
    char *path = NULL;
    xlr_error *error = xlr_rocm_locate(prefix, library, &path);
    const char *found = error ? NULL : format("%s", path);
    *searched = error ? format("%s", xlr_error_message(error)) : NULL;
    free(path);
    xlr_error_free(error);
    return found;
}

const char *find_rocm_library(const struct facts *facts, const char *library)
{
    const char *searched = NULL;
    return facts->rocm.hip ? locate(facts->settings.rocm, library, &searched) : NULL;
}

struct rocm find_rocm(const char *prefix)
{
    struct rocm rocm = {0};
    rocm.hip = locate(prefix, "libamdhip64.so", &rocm.searched);
    if (!rocm.hip)
        return rocm;
    rocm.prefix = prefix_of(rocm.hip);
    rocm.version_source = format("%s/.info/version", rocm.prefix);
    rocm.version = version_parse(sys_read(&(struct sys){0}, rocm.version_source), NULL);
    if (rocm.version.count < 2) {
        rocm.version = release_from_name(rocm.hip);
        rocm.version_source = real_path(rocm.hip);
    }
    return rocm;
}

static void gather_rocm(const struct request *request)
{
    const struct settings *settings = &request->facts->settings;
    if (!settings->sysroot || settings->rocm)
        request->facts->rocm = find_rocm(settings->rocm);
}

const struct probe PROBE_ROCM = {"looking for ROCm", {100, 100, 100}, gather_rocm};
