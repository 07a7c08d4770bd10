/* Causes in ROCm's libraries. */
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

    {"missing-dependency-library", SCOPE_ENVIRONMENT,
     "One of ROCm's libraries needs another that the dynamic loader cannot find.",
     REMEDIES({.summary = "Install the package that holds the missing library, or add its folder to LD_LIBRARY_PATH. To "
                          "list all that are missing:",
               .commands = {"ldd {library} | grep 'not found'"}})},

    {"library-broken", SCOPE_ENVIRONMENT,
     "One of ROCm's libraries is damaged, incomplete or built for another system: it does not load, or lacks a function.",
     REMEDIES({.summary = "Reinstall the package that holds {library}.", .commands = {"ldd -r {library}"}})},

    {"two-rocm-copies-in-process", SCOPE_ENVIRONMENT,
     "Libraries of two ROCm installations end up in one process, and neither knows the other's memory.",
     REMEDIES({.summary = "Use one installation: install the missing libraries beside its HIP, and take the other out of "
                          "LD_LIBRARY_PATH."})},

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

    {"rocblas-tensile-missing", SCOPE_ENVIRONMENT,
     "rocBLAS keeps its matrix kernels in files for each target, and aborts on a GPU for which it has none.",
     REMEDIES({.summary = "Install a rocBLAS that is built for {gfx}, and unset any stale ROCBLAS_TENSILE_LIBPATH."})},

    {"unversioned-so-missing", SCOPE_ENVIRONMENT,
     "hiprtc opens libamdhip64.so without its version, a link that distributions put in their development packages.",
     REMEDIES({.summary = "Install HIP's development package, or make the link.",
               .commands = {"sudo ln -s {hip} {hip_folder}/libamdhip64.so"}})},

    {"miopen-jit-compiler", SCOPE_ENVIRONMENT,
     "This MIOpen compiles its kernels by running a compiler, which is not installed.",
     REMEDIES({.summary = "Install the compiler that the evidence names. On Debian, MIOpen's package recommends it."})},

    {"miopen-jit-headers", SCOPE_ENVIRONMENT,
     "MIOpen compiles kernels at run time, against C++, HIP and rocRAND headers that are not installed.",
     REMEDIES({.summary = "Install the development package that holds the header named in the evidence."})},

    {"miopen-kernels-stripped", SCOPE_ENVIRONMENT,
     "This MIOpen was built without its assembly kernels, as Debian's is, but still chooses them for the commonest "
     "convolutions, which then fail with status 7.",
     REMEDIES({.summary = "Keep MIOpen from choosing them, at some cost in speed, or use AMD's build.",
               .commands = {"export MIOPEN_DEBUG_GCN_ASM_KERNELS=0"}})},
    {0},
};
/* clang-format on */
