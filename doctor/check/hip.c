/* Does HIP see the GPUs that it should? */
#include "doctor/check/judges.h"
#include "doctor/data/chips.h"

static bool rootless_subset(const struct facts *facts)
{
    EACH (gpu, facts->gpus)
        if (!gpu->read_error && gpu->render.error && (facts->process.situation & IN_ROOTLESS))
            return true;
    return false;
}

/* The likeliest reason for HIP to leave a GPU out, from what else is known. `gpu` may be NULL. */
static const char *why_unseen(const struct facts *facts, const struct gpu *gpu, struct result *result)
{
    const char *releases = gpu ? rocm_releases_for(gpu_products(gpu)) : NULL;
    const char *override = gpu ? gpu->override : facts->override;
    fill_in(result, "variable", gpu ? gpu->override_variable : "HSA_OVERRIDE_GFX_VERSION");
    fill_in(result, "releases", releases);
    if (text_is(override, ""))
        return "gfx-override-malformed";
    if (!gpu)
        return "wsl-runtime";
    if (gpu_disguise(gpu))
        return "gfx-override-wrong";
    if (chip_predates_rocm(gpu->gfx)) {
        result->hopeless = true;
        return "kfd-gpu-unsupported/too-old";
    }
    if (rootless_subset(facts))
        return "cgroup-or-lsm-denial/subset";
    if (releases && gpu_support(facts, gpu).status == UNSUPPORTED)
        return "hip-no-device/unlisted";
    return driver_fit(facts).status == UNSUPPORTED ? "driver-userspace-skew" : "hip-no-device";
}

/* A GPU whose like HIP does see has no excuse. Another, such as a processor's own, may be unknown to this ROCm. */
static bool has_visible_twin(const struct facts *facts, const struct gpu *lost)
{
    EACH (gpu, facts->gpus)
        if (gpu->visible && text_is(gpu->gfx, lost->gfx))
            return true;
    return false;
}

void judge_hip_devices(const struct facts *facts, struct result *result)
{
    const struct task *task = job_task(facts->hip_devices, "devices");
    bool went_wrong = task_went_wrong(task, "starting HIP", result);
    if (task->outcome != TASK_RETURNED)
        return;
    const struct gpu *lost = NULL;
    size_t predicted = 0;
    EACH (gpu, facts->gpus) {
        predicted += gpu->predicted;
        if (gpu->visible)
            evidence(result, "HIP device %zu is %s, as %s", gpu->ordinal, gpu_label(gpu), text_or(gpu->hip_target, "an unknown target"));
        else if (gpu->predicted && (!lost || lost->integrated))
            lost = gpu;
    }
    size_t seen = facts_visible(facts);
    const char *version = json_get_text(task->data, "version");
    const char *hip = version ? format("HIP %s", version) : "HIP";
    /* HIP before 6.2 does not know UUIDs, and ends its list at the first. */
    bool uuids = text_has(facts->hip_mask.value, "GPU-") && version_within(version_parse(version, NULL), "0-6.1");
    fill_in(result, "last", format("%zu", facts->hip_mask.before - 1));

    if (uuids && seen == 0) {
        fill_in(result, "variable", facts->hip_mask.variable);
        fail(result, "visible-devices", "%s does not know UUIDs, so %s hides every GPU", hip, facts->hip_mask.variable);
    } else if (went_wrong) {
        fail(result, why_unseen(facts, lost, result), "%s", result->summary);
    } else if (seen == 0) {
        fail(result, why_unseen(facts, lost, result), "%s sees no GPU (hipGetDeviceCount)%s", hip,
             predicted ? format(", although the driver offers it %zu", predicted) : "");
    } else if (lost && seen < predicted && !uuids) {
        result->gpu = lost;
        const char *summary = format("%s sees %zu of %zu GPUs, and leaves out %s", hip, seen, predicted, gpu_label(lost));
        if (has_visible_twin(facts, lost))
            fail(result, "driver-error", "%s", summary);
        else
            warn(result, why_unseen(facts, lost, result), "%s", summary);
    } else {
        pass(result, "%s sees %s", hip, text_count(seen, "GPU"));
    }
}
