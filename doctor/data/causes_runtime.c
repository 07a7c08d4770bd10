/* Causes in finding ROCm and in running its code. */
#include "doctor/data/causes.h"

/* clang-format off */
const struct cause RUNTIME_CAUSES[] = {
    {"rocm-not-installed", SCOPE_ENVIRONMENT,
     "No HIP runtime (libamdhip64.so) was found. The kernel driver alone cannot run programs.",
     REMEDIES(
        {.where = IN_CONTAINER, .summary = "Use an image that holds ROCm: the host's is not visible in a container. If "
                                           "this one has it in an unusual place, name that.",
         .commands = {"rocm-doctor --rocm DIR"}},
        {.where = IN_SLURM, .summary = "Load your site's ROCm module.", .commands = {"module load rocm"}},
        {.summary = "Install ROCm from your distribution or from https://rocm.docs.amd.com. If it is in an unusual "
                    "place, such as inside a Python package, name that.",
         .commands = {"rocm-doctor --rocm DIR"}})},

    {"hip-no-device", SCOPE_ENVIRONMENT,
     "The driver has the GPU and this process may use it, but HIP leaves it out. Most often this ROCm is older than the "
     "GPU, or has dropped it.",
     REMEDIES(
        {"unlisted", .summary = "Use a ROCm release that lists this GPU: {releases}."},
        {.summary = "Let HIP say why. The evidence then holds its log.", .commands = {"AMD_LOG_LEVEL=3 rocm-doctor --level smoke -v"}})},

    {"rocr-failed", SCOPE_ENVIRONMENT,
     "ROCr, the layer between HIP and the driver, cannot start. HIP is not at fault: it is ROCr's build, or the driver.",
     REMEDIES({.summary = "Let ROCr say why, and read the kernel's log. If another ROCm fails alike, it is the driver.",
               .commands = {"HSAKMT_DEBUG_LEVEL=7 rocm-doctor --level smoke -v", "sudo dmesg | grep -iE 'amdgpu|kfd'"}})},

    {"vendor-call-failed", SCOPE_ENVIRONMENT,
     "A call into HIP, rocBLAS or MIOpen returned an error, and no more specific cause is known.",
     REMEDIES({.summary = "Let the libraries say why. The evidence then holds their log.",
               .commands = {"AMD_LOG_LEVEL=1 MIOPEN_LOG_LEVEL=5 rocm-doctor -v"}})},

    {"probe-crashed", SCOPE_ENVIRONMENT,
     "A vendor's library crashed or ended the process, as it would do to your programs.",
     REMEDIES({.summary = "Read what it printed, and the kernel's log. Then try another ROCm release.",
               .commands = {"AMD_LOG_LEVEL=3 rocm-doctor -v", "sudo dmesg | grep -iE 'amdgpu|kfd'"}})},

    {"probe-timeout", SCOPE_NODE,
     "A call into a vendor's library did not return. The GPU or its driver is hung, or the machine is very slow.",
     REMEDIES({.summary = "Allow more time, to rule out a slow machine. If it still hangs, read the kernel's log and reboot.",
               .commands = {"rocm-doctor --timeout 900", "sudo dmesg | grep -iE 'amdgpu|kfd'"}, .in_place = true})},

    {"unmet-requirement", SCOPE_ENVIRONMENT,
     "Something that --require names is missing, or was not shown to work.",
     REMEDIES(
        {"gpus", .summary = "See whether a GPU has fallen off the bus or failed to start.",
         .commands = {"lspci -d 1002:", "sudo dmesg | grep -iE 'amdgpu|kfd'"}},
        {"hidden", .summary = "Ask for that many GPUs, and unset ROCR_VISIBLE_DEVICES, HIP_VISIBLE_DEVICES and CUDA_VISIBLE_DEVICES."},
        {"check", .summary = "Install what is missing, and run at a level that has that check."},
        {.summary = "Run on a machine with such GPUs, or change the requirement."})},
    {0},
};
/* clang-format on */
