/* Causes in what MIOpen needs at run time. */
#include "doctor/data/causes.h"

#define DROP_ISYSTEM "export CCC_OVERRIDE_OPTIONS='#X-isystem'"
#define PRIVATE_FOLDER "export MIOPEN_USER_DB_PATH=\"$(mktemp -d)\""
#define SAME_FOR_CACHE "export MIOPEN_CUSTOM_CACHE_DIR=\"$MIOPEN_USER_DB_PATH\""

/* clang-format off */
const struct cause MIOPEN_CAUSES[] = {
    {"tmpdir-unusable", SCOPE_ENVIRONMENT,
     "comgr and MIOpen compile in the temporary folder, and fail without saying why when they cannot write there.",
     REMEDIES(
        {"full", .summary = "It is full: HIP unpacks hundreds of megabytes there. Make room, or name another folder.",
         .commands = {"export TMPDIR=/var/tmp"}},
        {"variable", .summary = "Unset {variable}, or make the folder that it names.", .commands = {"unset {variable}"}},
        {.where = IN_KUBERNETES, .summary = "Mount an emptyDir volume at /tmp."},
        {.where = IN_DOCKER | IN_PODMAN, .summary = "Give the container a writable /tmp, with --tmpfs /tmp."},
        {.summary = "Name a folder that you can write to.", .commands = {"mkdir -p ~/tmp && export TMPDIR=~/tmp"}})},

    {"miopen-cache-dir", SCOPE_ENVIRONMENT,
     "MIOpen keeps databases under your home, or in the temporary folder if the home is on a network, and its locks "
     "there always. It fails when it cannot write or lock them.",
     REMEDIES(
        {"shared", .summary = "Another user's files are in the way. Give MIOpen a temporary folder of your own.",
         .commands = {"export TMPDIR=\"$(mktemp -d)\""}},
        {.summary = "Give it a private folder on a local disk. One that lasts saves compiling again.",
         .commands = {PRIVATE_FOLDER, SAME_FOR_CACHE}})},

    {"miopen-jit-compiler", SCOPE_ENVIRONMENT,
     "This MIOpen compiles its kernels by running a compiler, which is not installed or does not work.",
     REMEDIES(
        {"isystem", .summary = "This MIOpen gives clang -isystem /usr/include, which hides the C headers from the C++ "
                               "ones. Have clang drop that option, in programs that use MIOpen.",
         .commands = {DROP_ISYSTEM}},
        {"build-folder", .summary = "This MIOpen looks for its compiler in the folder that it was built in. Put a link there.",
         .commands = {"sudo mkdir -p \"$(dirname {compiler})\"", "sudo ln -s \"$(command -v \"$(basename {compiler})\")\" {compiler}"}},
        {.where = FROM_DISTRIBUTION, .summary = "Install it, with HIP's headers and device libraries. Debian's MIOpen 6.4 also needs one of "
                                                "its compiler options dropped.",
         .commands = {"sudo apt-get install hipcc {package}", DROP_ISYSTEM}},
        {.where = FROM_AMD, .summary = "Install ROCm's compiler.", .commands = {"sudo apt-get install rocm-llvm hip-dev rocm-device-libs"}},
        {.where = FROM_CONDA, .summary = "Install HIP's compiler.", .commands = {"conda install -p {prefix} -c conda-forge hipcc"}},
        {.summary = "Install {compiler}, or load the module that holds it."})},

    {"miopen-jit-headers", SCOPE_ENVIRONMENT,
     "MIOpen compiles kernels at run time, against C++, HIP and, for dropout, rocRAND headers that are not installed.",
     REMEDIES(
        {.where = FROM_DISTRIBUTION, .summary = "Install the headers. On Debian and Ubuntu:",
         .commands = {"sudo apt-get install --no-install-recommends g++ libamdhip64-dev librocrand-dev"}},
        {.where = FROM_AMD, .summary = "Install the headers. On Debian and Ubuntu:",
         .commands = {"sudo apt-get install --no-install-recommends g++ hip-dev rocrand-dev"}},
        {.where = FROM_PIP, .summary = "Install ROCm's headers, from the index that its other wheels came from, and the system's C++ headers.",
         .commands = {"python -m pip install 'rocm[devel]'", "sudo apt-get install g++"}},
        {.where = FROM_CONDA, .summary = "Install the headers.", .commands = {"conda install -p {prefix} -c conda-forge gxx rocrand"}},
        {.summary = "Install the package, or load the module, that holds {header}."})},

    {"miopen-kernels-stripped", SCOPE_ENVIRONMENT,
     "This MIOpen was built without its assembly kernels, as Debian's is, but still chooses them for the commonest "
     "convolutions, which then fail with status 7.",
     REMEDIES({.summary = "Keep MIOpen from choosing them, at some cost in speed, or use AMD's build.",
               .commands = {"export MIOPEN_DEBUG_GCN_ASM_KERNELS=0"}})},

    {"miopen-stack-overflow", SCOPE_ENVIRONMENT,
     "This MIOpen builds its table of kernel sources on the stack, and overflows the 512 KB that XLA's threads have: "
     "JAX crashes at its first convolution.",
     REMEDIES({.summary = "Use a MIOpen that has the change of ROCm/rocm-libraries PR 4472. AMD's 7.2.2 for RHEL 8 lacks it."})},

    {"miopen-multi-gpu-invoker", SCOPE_ENVIRONMENT,
     "MIOpen works on each GPU alone, and fails when one process uses several.",
     REMEDIES({.summary = "No cure is known. Run one process for each GPU.", .commands = {"export ROCR_VISIBLE_DEVICES=0"}})},
    {0},
};
/* clang-format on */
