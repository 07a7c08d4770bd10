/* Causes that only a log shows. */
#include "doctor/data/causes.h"

#define KERNEL_LOG "sudo dmesg | grep -iE 'amdgpu|kfd'"

/* clang-format off */
const struct cause LOG_CAUSES[] = {
    {"unsupported-os", SCOPE_NODE,
     "ROCm does not exist on macOS, whatever GPU the Mac has. Programs reach a Mac's GPU through Metal or OpenCL.",
     REMEDIES({.summary = "On macOS, use a Metal backend: PyTorch's mps device, or Apple's experimental jax-metal plugin. "
                          "ROCm needs Linux, and a GPU that it supports.",
               .verify = "system_profiler SPDisplaysDataType", .in_place = true})},

    {"gpu-memory-fault", SCOPE_ENVIRONMENT,
     "A kernel touched memory that it may not. That is a bug in the program or in a library, unless small, correct "
     "programs fault too: then an override, the driver or the firmware is to blame.",
     REMEDIES({.summary = "Drop any override and run the doctor. If it passes, run your program with these settings: the "
                          "last kernel in the log is the one that faults.",
               .commands = {"unset HSA_OVERRIDE_GFX_VERSION", "export AMD_SERIALIZE_KERNEL=3 AMD_LOG_LEVEL=3"}})},

    {"gpu-hang", SCOPE_NODE,
     "The GPU stopped answering, and the driver gave up on its work or reset it. Every program on that GPU loses its state.",
     REMEDIES({.summary = "Find the first error in the kernel's log, and reboot. If it returns, undo any override or "
                          "overclocking, and upgrade the kernel and linux-firmware.",
               .commands = {KERNEL_LOG}})},

    {"out-of-memory", SCOPE_ENVIRONMENT,
     "The program asked for more GPU memory than was free.",
     REMEDIES({.summary = "Use a smaller batch or model, or stop the other programs that hold the GPU's memory.",
               .commands = {"rocm-smi --showmeminfo vram --showpids"}})},
    {0},
};
/* clang-format on */

static const struct {
    const char *cause;
    struct binding usual;
} ASSUMPTIONS[] = {
    {"device-node-permissions", {"group", "render"}},
    {"gfx-override-malformed", {"variable", "HSA_OVERRIDE_GFX_VERSION"}},
    {"gfx-override-wrong", {"variable", "HSA_OVERRIDE_GFX_VERSION"}},
    {"visible-devices", {"variable", "ROCR_VISIBLE_DEVICES HIP_VISIBLE_DEVICES CUDA_VISIBLE_DEVICES", true}},
    {"visible-devices", {"last", "one less than the number of GPUs"}},
    {"mixed-gpu-archs", {"best", "discrete"}},
    {"two-rocm-copies-in-process", {"other", "the other ROCm"}},
    {"driver-not-loaded", {"parameter", "nomodeset or amdgpu.modeset=0"}},
    {"jax-plugin-package-mismatch", {"plugin", "jax-rocm7-plugin"}},
    {"jax-plugin-package-mismatch", {"pjrt", "jax-rocm7-pjrt"}},
    {"jax-plugin-package-mismatch",
     {"plugins", "jax-rocm60-plugin jax-rocm60-pjrt jax-rocm7-plugin jax-rocm7-pjrt", true}},
    {"soname-skew", {"missing", "the missing library"}},
    {"miopen-jit-compiler", {"compiler", "HIP's compiler"}},
    {"miopen-jit-headers", {"header", "the missing header"}},
    {"hipdnn-engine-missing", {"folder", "its folder of engines"}},
};

struct bindings cause_assumptions(const struct cause *cause)
{
    struct bindings bindings = {0};
    for (size_t i = 0; i < LENGTH(ASSUMPTIONS); i++)
        if (text_is(ASSUMPTIONS[i].cause, cause->id))
            *APPEND(bindings) = ASSUMPTIONS[i].usual;
    return bindings;
}
