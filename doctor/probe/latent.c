/* Faults that loading a library in the doctor does not show: names that it opens only later, and the
 * libstdc++ that a conda environment's Python would give it. */
#include "doctor/base/glob.h"
#include "doctor/probe/probes.h"

#include <stdlib.h>

/* Newer builds open the versioned name, so the library's own text decides. */
static bool mentions(const char *path, const char *name)
{
    struct source file;
    struct source constants;
    struct elf elf;
    if (source_open(path, &file))
        return false;
    bool found = !elf_open(file, &elf) && elf_section(&elf, ".rodata", &constants) &&
                 source_has_string(constants, name);
    source_close(&file);
    return found;
}

/* The file that the bare name should stand for: the one that is in the process already. */
static const char *versioned(const struct closure *closure, const char *name)
{
    EACH (file, closure->files)
        if (text_is(library_stem(file->path), name))
            return file->path;
    return NULL;
}

static void find_bare_names(struct facts *facts)
{
    static const struct {
        enum library_id user;
        const char *opener, *name;
    } opened[] = {{LIB_MIOPEN, "libhiprtc.so", "libamdhip64.so"},
                  {LIB_RCCL, "librccl.so", "libhsa-runtime64.so"}};
    for (size_t i = 0; i < LENGTH(opened); i++) {
        const struct library *user = &facts->libraries[opened[i].user];
        const struct closure *closure = &user->closure;
        for (size_t at = 0; at < closure->files.count; at++) {
            struct texts searched = {0};
            const char *path = closure->files.items[at].path;
            if (text_is(library_stem(path), opened[i].opener) &&
                !closure_resolve(closure, at, opened[i].name, &searched) && mentions(path, opened[i].name))
                *APPEND(facts->bare_names) =
                    (struct bare_name){user, path, opened[i].name, versioned(closure, opened[i].name)};
        }
    }
}

/* conda's Python has the environment's lib/ as its RPATH, so its libstdc++ is the one in the process. */
static void try_conda_libstdcxx(struct facts *facts)
{
    const char *prefix = text_or(getenv("CONDA_PREFIX"), NULL);
    facts->conda_libstdcxx = prefix ? glob_first(prefix, "lib/libstdc++.so.6") : NULL;
    if (!facts->conda_libstdcxx)
        return;
    struct closure closure = closure_for(facts);
    closure_load(&closure, facts->conda_libstdcxx);
    EACH_LIBRARY (library, facts)
        if (library->path)
            closure_load(&closure, library->path);
    EACH (gap, closure.gaps)
        if (text_is(gap->provider, facts->conda_libstdcxx))
            *APPEND(facts->conda_gaps) = *gap;
}

static void gather_latent(const struct request *request)
{
    find_bare_names(request->facts);
    try_conda_libstdcxx(request->facts);
}

const struct probe PROBE_LATENT = {"reading ROCm's libraries", {100, 100, 100}, gather_latent};
