/* Known trouble in drivers and firmware. These are predictions, so they warn: what runs has the last word. */
#include "doctor/check/judges.h"

enum {
    BAD_MES_FIRMWARE = 0x83
};

void judge_firmware(const struct facts *facts, struct result *result)
{
    bool known = false;
    EACH (gpu, facts->gpus) {
        uint64_t version = gpu->card ? gpu->card->mes_firmware : 0;
        known |= version != 0;
        /* The higher bits hold the versions of its interface and features. */
        if (text_is(gpu->gfx, "gfx1151") && (version & 0xfff) == BAD_MES_FIRMWARE) {
            result->gpu = gpu;
            warn(result, "bad-gpu-firmware", "%s runs MES firmware 0x83, which is known to hang",
                 gpu_label(gpu));
            return;
        }
    }
    if (known)
        pass(result, "no GPU runs firmware that is known to be bad");
    else
        skip(result, "the driver shows no MES firmware version");
}

void judge_atomics(const struct facts *facts, struct result *result)
{
    EACH (gpu, facts->gpus)
        if (gpu->lacks_atomics && !gpu->integrated && gpu->visible) {
            result->gpu = gpu;
            warn(result, "pcie-atomics", "%s has no PCIe atomics: kernels that call the host will not start",
                 gpu_label(gpu));
            return;
        }
    pass(result, "the driver marks no link as lacking atomics");
}

void judge_memory(const struct facts *facts, struct result *result)
{
    skip(result, "there is no integrated GPU whose memory is known");
    EACH (gpu, facts->gpus) {
        uint64_t reserved = gpu->card ? gpu->card->vram_bytes : 0;
        if (!gpu->integrated || !reserved || !gpu->vram_bytes)
            continue;
        result->gpu = gpu;
        if (gpu->vram_bytes < reserved / 4 * 3) {
            warn(result, "apu-memory-limit", "ROCm is offered %s of the %s reserved for %s",
                 text_bytes(gpu->vram_bytes), text_bytes(reserved), gpu_label(gpu));
            return;
        }
        pass(result, "ROCm is offered %s; %s is reserved", text_bytes(gpu->vram_bytes), text_bytes(reserved));
    }
}

struct answer driver_fit(const struct facts *facts)
{
    const char *release = driver_release(facts->module.version);
    if (release)
        return driver_supports(release, facts->rocm.version);
    return (struct answer){SUPPORT_UNKNOWN, facts->module.version.count
                                                ? "the tables do not know this driver"
                                                : "the kernel's own driver has no release to compare"};
}

/* ROCr before 7.2 sizes gfx1151's register save area wrongly, and a kernel that has the correction, which
 * also publishes the size, rejects it (ROCm/TheRock, issue 2991). */
static bool save_area_disputed(const struct facts *facts)
{
    EACH (gpu, facts->gpus)
        if (gpu->visible && text_is(gpu->gfx, "gfx1151") && gpu->has_save_area_size &&
            (version_within(facts->rocm.version, "6.0-7.1") ||
             version_within(facts->rocm.version, "7.9-7.10")))
            return true;
    return false;
}

void judge_driver_version(const struct facts *facts, struct result *result)
{
    struct version interface = facts->kfd.version;
    struct answer fit = driver_fit(facts);
    if (interface.count)
        evidence(result, "KFD interface %s", version_text(interface));
    if (fit.source)
        evidence(result, "source: %s, as of %s", fit.source, support_date());
    if (interface.count && interface.part[0] != 1)
        fail(result, "driver-userspace-skew", "the driver has KFD interface %s, and ROCm needs 1.x",
             version_text(interface));
    else if (save_area_disputed(facts))
        warn(result, "driver-userspace-skew/save-area",
             "ROCm %s and this kernel disagree about gfx1151's registers, which causes crashes",
             version_text(facts->rocm.version));
    else if (fit.status == UNSUPPORTED)
        warn(result, "driver-userspace-skew", "%s", fit.reason);
    else if (fit.status == SUPPORTED)
        pass(result, "%s", fit.reason);
    else
        skip(result, "%s", facts->rocm.hip ? fit.reason : "there is no ROCm to compare with");
}
