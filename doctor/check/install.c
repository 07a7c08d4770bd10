/* Is there one whole ROCm, and can it work in the user's own programs? */
#include "doctor/check/judges.h"

#include <string.h>

static const char *installation_label(const struct rocm *rocm)
{
    return format("ROCm %s in %s", text_or(version_text(rocm->version), "of an unknown release"),
                  rocm->prefix);
}

bool gpu_is_expected(const struct facts *facts)
{
    return facts->settings.no_gpu || facts->gpus.count || facts_amd_cards(facts) || facts->wsl.amd_driver;
}

void judge_install(const struct facts *facts, struct result *result)
{
    const struct rocm *rocm = &facts->rocm;
    struct texts others = {0};
    if (!rocm->hip)
        evidence(result, "%s", rocm->searched);
    EACH (other, facts->installations) {
        evidence(result, "%s (%s): %s, found through %s%s", installation_label(other),
                 packaging_name(other->packaging), other->hip, other->origin,
                 other->version_source ? format("; the release is from %s", other->version_source) : "");
        if (!text_is(other->hip, rocm->hip))
            texts_add(&others,
                      format("%s%s", installation_label(other),
                             text_is(path_base(other->prefix), "torch") ? ", which PyTorch uses" : ""));
    }
    if (rocm->hip)
        pass(result, "%s%s", installation_label(rocm),
             others.count ? format("; not examined: %s", texts_join(others, ", ")) : "");
    else if (gpu_is_expected(facts))
        fail(result, "rocm-not-installed", "no ROCm was found%s",
             facts->settings.rocm ? format(" in %s", facts->settings.rocm) : "");
    else
        skip(result, "not installed, and there is no GPU that needs it");
}

const char *mixture_cause(const char *stranger, struct result *result)
{
    fill_in(result, "other", path_folder(stranger));
    return from_apptainer_host(stranger) ? "apptainer-host-libs" : "two-rocm-copies-in-process";
}

void judge_copies(const struct facts *facts, struct result *result)
{
    const struct shadow *shadow = &facts->shadow;
    if (shadow->own)
        warn(result, mixture_cause(shadow->loaded, result), "HIP would use %s, not the one beside it in %s",
             shadow->loaded, path_folder(shadow->own));
    else
        pass(result, "nothing shadows the libraries beside HIP");
}

void judge_temporary(const struct facts *facts, struct result *result)
{
    const struct folder *folder = &facts->temporary;
    fill_in(result, "variable", folder->variable);
    if (folder->obstacle)
        fail(result, folder->variable ? "tmpdir-unusable/variable" : "tmpdir-unusable",
             "ROCm's compilers cannot write to %s%s: %s",
             folder->variable ? format("%s=", folder->variable) : "", folder->path, strerror(folder->error));
    else
        pass(result, "%s is writable", folder->path);
}

void judge_miopen_folders(const struct facts *facts, struct result *result)
{
    const struct folder *blocked = NULL;
    const struct folder *networked = NULL;
    EACH (folder, facts->miopen_folders) {
        evidence(result, "%s%s", folder->path, folder->shared ? ", which other users share" : "");
        blocked = !blocked && folder->obstacle ? folder : blocked;
        networked = folder->networked ? folder : networked;
    }
    if (blocked)
        fail(result, blocked->shared ? "miopen-cache-dir/shared" : "miopen-cache-dir",
             "MIOpen cannot write to %s: %s", blocked->obstacle, strerror(blocked->error));
    else if (networked)
        warn(result, "miopen-cache-dir",
             "%s=%s is on a network file system, where MIOpen's databases do not lock reliably",
             networked->variable, networked->path);
    else
        pass(result, "MIOpen's folders are writable");
}

void judge_bare_names(const struct facts *facts, struct result *result)
{
    pass(result, "no library opens a name that is missing");
    EACH (bare, facts->bare_names) {
        /* What has run, or will not be used, needs no warning. */
        bool proven = false;
        EACH (gpu, facts->gpus)
            proven |= gpu->conv && task_succeeded(job_task(gpu->conv, "conv"));
        bool moot = bare->user == &facts->libraries[LIB_RCCL] ? !rccl_is_needed(facts) : proven;
        evidence(result, "%s opens %s, which the loader cannot find", bare->opener, bare->name);
        if (moot || result->cause)
            continue;
        fill_in(result, "target", bare->versioned);
        fill_in(result, "link", format("%s/%s", path_folder(bare->opener), bare->name));
        warn(result, "unversioned-so-missing",
             "%s will fail: %s opens %s, and only the versioned name exists", bare->user->name,
             path_base(bare->opener), bare->name);
    }
}

void judge_libstdcxx(const struct facts *facts, struct result *result)
{
    EACH (gap, facts->conda_gaps)
        evidence(result, "%s needs %s", gap->needer, gap->version);
    if (!facts->conda_libstdcxx)
        skip(result, "no conda environment with its own libstdc++ is active");
    else if (facts->conda_gaps.count)
        warn(result, "conda-libstdcxx", "in this conda environment's Python, %s will not load: %s lacks %s",
             path_base(facts->conda_gaps.items[0].needer), facts->conda_libstdcxx,
             facts->conda_gaps.items[0].version);
    else
        pass(result, "conda's libstdc++ has all that ROCm needs");
}
