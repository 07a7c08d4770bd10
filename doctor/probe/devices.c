/* Asks HIP for its devices, and matches them to the driver's GPUs. HIP's answer replaces the prediction. */
#include "doctor/data/chips.h"
#include "doctor/probe/probes.h"

/* Partitions share a PCI device, so the predicted ordinal decides among them. */
static struct gpu *match(struct facts *facts, const char *pci, size_t ordinal, bool counts_agree)
{
    struct gpu *in_slot = NULL;
    struct gpu *in_place = NULL;
    EACH (gpu, facts->gpus) {
        if (gpu->visible || gpu->read_error)
            continue;
        bool same_slot = pci_same_slot(gpu->pci, pci);
        bool same_place = gpu->predicted && gpu->ordinal == ordinal;
        if (same_slot && same_place)
            return gpu;
        if (same_slot && !in_slot)
            in_slot = gpu;
        if (same_place && counts_agree)
            in_place = gpu;
    }
    return in_slot ? in_slot : in_place;
}

/* For a GPU that only HIP knows, as under WSL2. */
static struct gpu *add_gpu(struct facts *facts, const json_t *device)
{
    size_t index = facts->gpus.count;
    struct gpu *gpu = APPEND(facts->gpus);
    *gpu = (struct gpu){.index = index,
                        .physical = index,
                        .pci = json_get_text(device, "pci"),
                        .gfx = facts->override ? NULL : gfx_processor(json_get_text(device, "target")),
                        .vram_bytes = (uint64_t)json_get_number(device, "memory_bytes"),
                        .override_variable = "HSA_OVERRIDE_GFX_VERSION",
                        .override = facts->override,
                        .usable = true};
    gpu->integrated = chip_is_integrated(gpu->gfx);
    return gpu;
}

/* From ROCm 6.3 libhsakmt is inside ROCr, and one that is still found is a leftover. */
static const char *find_hsakmt(const struct facts *facts)
{
    const bool inside_rocr = !version_within(facts->rocm.version, "0-6.2") && facts->rocm.version.count;
    return inside_rocr || facts->wsl.present ? NULL : find_rocm_library(facts, "libhsakmt.so");
}

/* Asks HIP and the layer under it, side by side. Starting HIP takes longer than all the kernels, so with one
 * GPU the child that has started it goes on to ask its ROCr and to run them. */
static void ask_runtimes(const struct request *request)
{
    struct facts *facts = request->facts;
    const char *hsakmt = find_hsakmt(facts);
    const char *rocr = hsakmt || facts->wsl.present ? NULL : find_rocm_library(facts, "libhsa-runtime64.so");
    const bool goes_on = facts->settings.runs_kernels && facts_visible(facts) == 1;
    struct orders orders = {0};
    facts->hip_devices = order_rocm_job(&orders, facts, goes_on ? "all-on-one" : "devices",
                                        goes_on ? text_or(rocr, "") : "rocm")
                             ->job;
    if (hsakmt || (rocr && !goes_on))
        facts->thunk =
            order_rocm_job(&orders, facts, hsakmt ? "hsakmt" : "rocr", hsakmt ? hsakmt : rocr)->job;
    jobs_run(orders, goes_on
                         ? probe_deadline(request->run_deadline, PROBE_KERNELS.share[facts->settings.level])
                         : request->deadline);
    if (!rocr || !goes_on)
        return;
    struct request later = *request;
    later.deadline = probe_deadline(request->run_deadline, 20);
    facts->thunk =
        job_began(facts->hip_devices, "thunk") ? facts->hip_devices : run_rocm_job(&later, "rocr", rocr);
}

static void gather_devices(const struct request *request)
{
    struct facts *facts = request->facts;
    ask_runtimes(request);
    const struct task *task = job_task(facts->hip_devices, "devices");
    if (task->outcome != TASK_RETURNED)
        return;

    const json_t *devices = json_object_get(task->data, "devices");
    bool counts_agree = json_array_size(devices) == facts_visible(facts);
    facts->numbered_as_predicted = counts_agree;
    EACH (gpu, facts->gpus)
        gpu->visible = false;
    for (size_t ordinal = 0; ordinal < json_array_size(devices); ordinal++) {
        const json_t *device = json_array_get(devices, ordinal);
        struct gpu *gpu = match(facts, json_get_text(device, "pci"), ordinal, counts_agree);
        if (!gpu)
            gpu = add_gpu(facts, device);
        facts->numbered_as_predicted &= gpu->predicted && gpu->ordinal == ordinal;
        gpu->visible = true;
        gpu->ordinal = ordinal;
        gpu->hip_pci = json_get_text(device, "pci");
        gpu->hip_target = json_get_text(device, "target");
        /* libdrm's name for whatever it does not know. */
        const char *name = text_or(json_get_text(device, "name"), NULL);
        if (name && (!gpu->name || !text_is(name, "AMD Radeon Graphics")))
            gpu->name = name;
    }
}

const struct probe PROBE_HIP_DEVICES = {"starting HIP", {0, 50, 20}, gather_devices};
