/* The ROCm installations on this machine, from files alone. */
#include "doctor/base/glob.h"
#include "doctor/probe/probes.h"

#include <stdlib.h>

#define HIP "libamdhip64.so"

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

static bool add_installation(void *user, const char *path, const char *origin)
{
    struct installations *all = user;
    const char *real = path_real(path);
    EACH (known, *all)
        if (text_is(path_real(known->hip), real))
            return false;
    struct rocm rocm = describe_rocm(format("%s", path), origin);
    *APPEND(*all) = rocm;
    return false;
}

static struct rocm find_installations(const char *prefix, struct installations *all)
{
    struct rocm none = {0};
    xlr_error_free(xlr_rocm_locate_all(prefix, HIP, add_installation, all));
    if (!all->count)
        locate(prefix, HIP, &none.searched);
    return all->count ? all->items[0] : none;
}

struct rocm find_rocm(const char *prefix)
{
    struct installations all = {0};
    return find_installations(prefix, &all);
}

struct closure closure_for(const struct facts *facts)
{
    return (struct closure){
        .first_folder = facts->settings.rocm && facts->rocm.hip ? path_folder(facts->rocm.hip) : NULL};
}

/* HIP, ROCr and comgr only work as a set, and LD_LIBRARY_PATH outranks the run path that should keep them
 * one. */
static void find_shadow(struct facts *facts)
{
    static const char *const parts[] = {"libhsa-runtime64.so", "libamd_comgr.so", "libhsakmt.so",
                                        "libhiprtc.so"};
    const char *folder = path_folder(facts->rocm.hip);
    struct closure closure = closure_for(facts);
    for (size_t i = 0; i < LENGTH(parts) && !facts->shadow.own; i++) {
        struct texts searched = {0};
        const char *unused = NULL;
        const char *own = locate(folder, parts[i], &unused);
        if (own && !closure.files.count)
            closure_start(&closure, facts->rocm.hip);
        const char *loaded = own ? closure_resolve(&closure, 0, path_base(own), &searched) : NULL;
        if (loaded && !same_file(loaded, own))
            facts->shadow = (struct shadow){own, loaded};
    }
}

static void gather_rocm(const struct request *request)
{
    struct facts *facts = request->facts;
    const struct settings *settings = &facts->settings;
    if (settings->sysroot && !settings->rocm)
        return;
    facts->rocm = find_installations(settings->rocm, &facts->installations);
    if (settings->rocm && !settings->sysroot)
        find_installations(NULL, &facts->installations);
    if (facts->rocm.hip)
        find_shadow(facts);
    facts->temporary = examine_temporary_folder();
}

const struct probe PROBE_ROCM = {"looking for ROCm", {100, 100, 100}, gather_rocm};
