/* Causes in the GPUs: which they are, how they are named to ROCm, and how they behave. */
#include "doctor/data/causes.h"

/* clang-format off */
const struct cause GPU_CAUSES[] = {
    {"mixed-gpu-archs", SCOPE_ENVIRONMENT,
     "GPUs of several architectures are visible. JAX compiles for the first one only, and a library that lacks code "
     "for any of them can fail on all. An integrated GPU beside a discrete one is the usual case.",
     REMEDIES({.summary = "Show each program one architecture. For the {best} GPUs:",
               .commands = {"unset HIP_VISIBLE_DEVICES CUDA_VISIBLE_DEVICES", "export ROCR_VISIBLE_DEVICES={list}"}})},

    {"gfx-override-malformed", SCOPE_ENVIRONMENT,
     "HSA_OVERRIDE_GFX_VERSION must be three decimal numbers with dots, such as 10.3.0. Anything else makes ROCr "
     "find no GPU, and in all but the newest releases so does an empty value.",
     REMEDIES({.summary = "Unset it.", .commands = {"unset {variable}"}})},

    {"gfx-override-wrong", SCOPE_ENVIRONMENT,
     "HSA_OVERRIDE_GFX_VERSION makes ROCm run code that was built for another GPU. Across families that crashes, hangs "
     "or computes wrong values.",
     REMEDIES(
        {"one-of-several", .summary = "Override only the GPU that needs it (ROCm 6.3 and later).",
         .commands = {"unset HSA_OVERRIDE_GFX_VERSION", "export HSA_OVERRIDE_GFX_VERSION_{node}={value}"}},
        {.summary = "Unset it, also wherever a launcher or an image sets it.", .commands = {"unset {variable}"}})},

    {"gpu-deprecated", SCOPE_ENVIRONMENT,
     "AMD still lists this GPU, but is dropping it: later ROCm releases lack libraries for it.",
     REMEDIES({.summary = "Stay on a ROCm release that lists it: {releases}."})},

    {"no-kernel-for-target", SCOPE_ENVIRONMENT,
     "This build of the doctor has no kernels that the GPU can run, so it cannot tell whether the GPU works.",
     REMEDIES({.summary = "Use a newer rocm-doctor, or add the target to kernels/targets.txt and build it with a clang "
                          "that knows the GPU."})},

    {"wrong-result", SCOPE_NODE,
     "An operation ran without any error and gave the wrong values. Do not trust results from this GPU.",
     REMEDIES({.summary = "Undo any overclocking or undervolting, and look for faults in the kernel's log. If another "
                          "ROCm release gives wrong values too, suspect the hardware.",
               .commands = {"sudo dmesg | grep -iE 'amdgpu|kfd'"}})},

    {"gpu-unhealthy", SCOPE_NODE,
     "The GPU reports uncorrectable memory errors, has reached its critical temperature, or runs on a narrowed PCIe link.",
     REMEDIES(
        {"ecc", .summary = "Take the GPU out of use and reboot, which retires the bad pages. If errors return, replace it.",
         .verify = "cat /sys/bus/pci/devices/{pci}/ras/umc_err_count"},
        {"heat", .summary = "Check the fans and the airflow. Server cards have no fan of their own."},
        {.summary = "Reseat the card and any riser, or move it to a full-width slot.",
         .verify = "cat /sys/bus/pci/devices/{pci}/current_link_width"})},

    {"slow-gpu", SCOPE_NODE,
     "The GPU computes right, but far below what it should reach, or below an earlier result.",
     REMEDIES(
        {"busy", .summary = "Measure again when nothing else uses it. These processes do:", .commands = {"ls /sys/class/kfd/kfd/proc"},
         .verify = "rocm-doctor bench", .in_place = true},
        {"link", .summary = "Reseat the card and any riser, or move it to a faster slot.", .verify = "rocm-doctor bench"},
        {"clocks", .summary = "Let the driver choose the clocks.",
         .commands = {"echo auto | sudo tee /sys/bus/pci/devices/{pci}/power_dpm_force_performance_level"}, .verify = "rocm-doctor bench"},
        {"power", .summary = "Lift the cap, unless the power supply needs it.", .commands = {"sudo rocm-smi --resetpoweroverdrive"},
         .verify = "rocm-doctor bench"},
        {"heat", .summary = "Check the fans and the airflow. Server cards have no fan of their own.", .verify = "rocm-doctor bench"},
        {"override", .summary = "Use a ROCm that has code for this GPU itself, and drop the override.", .commands = {"unset {variable}"},
         .verify = "rocm-doctor bench", .in_place = true},
        {"tuning", .summary = "Install a rocBLAS and a MIOpen with the files for {gfx}. Without them they take plain, slow kernels.",
         .verify = "rocm-doctor bench", .in_place = true},
        {.summary = "Watch its clocks and power during a run, and look in the kernel's log.",
         .commands = {"watch -n1 rocm-smi", "sudo dmesg | grep -iE 'amdgpu|kfd'"}, .verify = "rocm-doctor bench"})},

    {"gpu-runtime-suspended", SCOPE_NODE,
     "An idle GPU is powered down, and its sensors then read as empty. That is ordinary, unless it fails to wake.",
     REMEDIES({.summary = "To keep it awake:", .commands = {"echo on | sudo tee /sys/bus/pci/devices/{pci}/power/control"}})},

    {"iommu-or-p2p", SCOPE_NODE,
     "Direct copies between GPUs hang, fail or corrupt data. Programs on several GPUs then hang or give nonsense.",
     REMEDIES(
        {"translating", .summary = "The IOMMU is translating addresses. Add iommu=pt to the kernel's command line in "
                                   "/etc/default/grub, then reboot.",
         .commands = {"sudoedit /etc/default/grub", "sudo update-grub"}},
        {.summary = "Turn ACS off in the firmware, or keep programs from copying directly: this setting is RCCL's, and "
                    "llama.cpp has the build option GGML_CUDA_NO_PEER_COPY.",
         .commands = {"export NCCL_P2P_DISABLE=1"}, .in_place = true})},

    {"ipc-mode-mismatch", SCOPE_ENVIRONMENT,
     "Processes cannot share GPU memory, which RCCL needs for one process per GPU. ROCr has two ways to do it, and the "
     "kernel's own driver lacks the older.",
     REMEDIES(
        {"confirmed", .summary = "Use the other way, which worked here.", .commands = {"export HSA_ENABLE_IPC_MODE_LEGACY={mode}"}},
        {.summary = "Neither way worked here. Use AMD's DKMS driver or a newer ROCm; separate containers must also share "
                    "their process namespace."})},

    {"sdma-hang", SCOPE_ENVIRONMENT,
     "Copies hang on the GPU's DMA engines, and work when kernels make them instead.",
     REMEDIES({.summary = "Turn the DMA engines off, and try without that after the next upgrade of ROCm and the kernel.",
               .commands = {"export HSA_ENABLE_SDMA=0"}})},

    {"false-out-of-memory", SCOPE_ENVIRONMENT,
     "An allocation of a few megabytes failed. Either another program holds the GPU's memory (JAX takes three quarters "
     "at its start), or the process has run into a limit on open files or address space.",
     REMEDIES({"mapping", .summary = "Lift the limit on address space. If there is none, the library lies on a file system that is "
                                     "mounted noexec.",
               .commands = {"ulimit -v", "findmnt -O noexec"}},
              {.summary = "See who uses the GPU, and check the limits. For JAX, set XLA_PYTHON_CLIENT_PREALLOCATE=false.",
               .commands = {"ls /sys/class/kfd/kfd/proc", "ulimit -n -v"}})},
    {0},
};
/* clang-format on */
