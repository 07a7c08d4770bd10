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
static const char *why_unseen(const struct facts *facts, const struct gpu *gpu, const char *otherwise,
                              struct result *result)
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
    if (facts->shadow.own)
        return mixture_cause(facts->shadow.loaded, result);
    if (rootless_subset(facts))
        return "cgroup-or-lsm-denial/subset";
    if (releases && gpu_support(facts, gpu).status == UNSUPPORTED)
        return "hip-no-device/unlisted";
    return driver_fit(facts).status == UNSUPPORTED ? "driver-userspace-skew" : otherwise;
}

/* How the list of GPUs from the layer under HIP differs from the driver's; NULL if it does not. */
static const char *thunk_discrepancy(const struct facts *facts, const struct task *task, const char *layer,
                                     struct result *result)
{
    const json_t *listed = json_object_get(task->data, "gpus");
    const char *interface = json_get_text(task->data, "kfd_version");
    if (interface)
        evidence(result, "%s reports KFD interface %s", layer, interface);
    if (interface && facts->kfd.version.count && !text_is(interface, version_text(facts->kfd.version)))
        return format("%s reports KFD interface %s, and the driver %s", layer, interface,
                      version_text(facts->kfd.version));
    /* ROCr applies its variable; hsakmt does not. */
    size_t expected = text_is(layer, "ROCr") ? facts->rocr_mask.after : facts->rocr_mask.before;
    if (json_array_size(listed) != expected)
        return format("%s finds %s, where the driver offers it %zu", layer,
                      text_count(json_array_size(listed), "GPU"), expected);
    for (size_t i = 0; i < expected; i++) {
        const json_t *entry = json_array_get(listed, i);
        bool known = false;
        EACH (gpu, facts->gpus)
            known |= gpu->location == json_get_number(entry, "location") &&
                     gpu->device_id == json_get_number(entry, "device_id") &&
                     (!gpu->compute_units ||
                      (int64_t)gpu->compute_units == json_get_number(entry, "compute_units"));
        if (!known)
            return format(
                "%s has a GPU that the driver does not: device 0x%04lx at location 0x%lx, with %ld CUs",
                layer, (long)json_get_number(entry, "device_id"), (long)json_get_number(entry, "location"),
                (long)json_get_number(entry, "compute_units"));
    }
    return NULL;
}

static const struct gpu *first_lost(const struct facts *facts)
{
    const struct gpu *lost = NULL;
    EACH (gpu, facts->gpus)
        if (gpu->predicted && !gpu->visible && (!lost || lost->integrated))
            lost = gpu;
    return lost;
}

/* Tells a fault below HIP from one in it. It fails only where HIP has failed too. */
void judge_thunk(const struct facts *facts, struct result *result)
{
    if (!facts->thunk) {
        skip(result, "neither libhsakmt nor ROCr was found to ask");
        return;
    }
    const struct task *task = job_task(facts->thunk, "thunk");
    const char *layer = text_or(json_get_text(task->data, "layer"), "the layer under HIP");
    bool went_wrong = task_went_wrong(task, "asking the driver for its GPUs", result);
    const char *problem = went_wrong ? result->summary : thunk_discrepancy(facts, task, layer, result);
    bool hip_failed = !task_succeeded(job_task(facts->hip_devices, "devices")) || facts_visible(facts) == 0;
    bool unasked = task->code == XLR_LOAD_FAILED || task->code == XLR_MISSING_SYMBOL;
    if (!problem)
        pass(result, "%s agrees with the driver on %s", layer,
             text_count(json_array_size(json_object_get(task->data, "gpus")), "GPU"));
    else if (!hip_failed || unasked)
        set_aside(result, format("%s%s", problem, hip_failed ? "" : "; HIP works all the same"));
    else if (task->outcome == TASK_RETURNED)
        fail(result,
             why_unseen(facts, first_lost(facts), went_wrong ? "rocr-failed" : "driver-userspace-skew",
                        result),
             "%s", problem);
}

/* A GPU whose like HIP does see cannot be unknown to it. */
static bool has_visible_twin(const struct facts *facts, const struct gpu *lost)
{
    EACH (gpu, facts->gpus)
        if (gpu->visible && text_is(gpu->gfx, lost->gfx))
            return true;
    return false;
}

/* Only a processor's own GPU, or an unlisted card beside a discrete one that works, can be done without. */
static bool dispensable(const struct facts *facts, const struct gpu *lost)
{
    return lost->integrated || (facts_peers(facts).count > 0 && gpu_support(facts, lost).status > DEPRECATED);
}

void judge_hip_devices(const struct facts *facts, struct result *result)
{
    const struct task *task = job_task(facts->hip_devices, "devices");
    bool went_wrong = task_went_wrong(task, "starting HIP", result);
    if (task->outcome != TASK_RETURNED)
        return;
    const struct gpu *lost = first_lost(facts);
    size_t predicted = 0;
    EACH (gpu, facts->gpus) {
        predicted += gpu->predicted;
        if (gpu->visible)
            evidence(result, "HIP device %zu is %s, as %s", gpu->ordinal, gpu_label(gpu),
                     text_or(gpu->hip_target, "an unknown target"));
    }
    size_t seen = facts_visible(facts);
    const char *version = json_get_text(task->data, "version");
    const char *hip = version ? format("HIP %s", version) : "HIP";
    /* HIP before 6.2 does not know UUIDs, and ends its list at the first. */
    bool uuids =
        text_has(facts->hip_mask.value, "GPU-") && version_within(version_parse(version, NULL), "0-6.1");
    fill_in(result, "last", format("%zu", facts->hip_mask.before - 1));

    if (uuids && seen == 0) {
        fill_in(result, "variable", facts->hip_mask.variable);
        fail(result, "visible-devices", "%s does not know UUIDs, so %s hides every GPU", hip,
             facts->hip_mask.variable);
    } else if (went_wrong) {
        fail(result, why_unseen(facts, lost, "hip-no-device", result), "%s", result->summary);
    } else if (seen == 0) {
        fail(result, why_unseen(facts, lost, "hip-no-device", result), "%s sees no GPU (hipGetDeviceCount)%s",
             hip, predicted ? format(", although the driver offers it %zu", predicted) : "");
    } else if (lost && seen < predicted && !uuids) {
        result->gpu = lost;
        const char *summary =
            format("%s sees %zu of %zu GPUs, and leaves out %s", hip, seen, predicted, gpu_label(lost));
        if (has_visible_twin(facts, lost))
            fail(result, "driver-error", "%s", summary);
        else
            (dispensable(facts, lost) ? warn : fail)(result, why_unseen(facts, lost, "hip-no-device", result),
                                                     "%s", summary);
    } else {
        pass(result, "%s sees %s", hip, text_count(seen, "GPU"));
    }
}

void judge_hip_memory(const struct facts *facts, struct result *result)
{
    (void)facts;
    enum {
        HIP_INVALID_VALUE = 1
    };
    const struct task *task = job_task(result->gpu->kernels, "memory");
    if (!task_went_wrong(task, "asking for free memory", result))
        pass(result, "%s is free", text_bytes((uint64_t)json_get_number(task->data, "free_bytes")));
    else if (task->vendor_code == HIP_INVALID_VALUE) /* an older driver lacks the request behind it */
        fail(result, "driver-userspace-skew", "%s", result->summary);
}
