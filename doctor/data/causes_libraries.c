/* Causes in how ROCm's libraries are installed, and in the code that they hold. */
#include "doctor/data/causes.h"

/* What mends an installation that is incomplete or inconsistent, by how it was made. */
#define REPAIR_BY_PACKAGING                                                                               \
    {.where = FROM_PIP,                                                                                   \
     .summary = "Reinstall ROCm's wheels, all of one release, from the index that you took them from.",   \
     .commands = {"python -m pip list | grep -i rocm", "python -m pip check"}},                           \
        {.where = FROM_CONDA,                                                                             \
         .summary = "Let conda make the environment consistent.",                                         \
         .commands = {"conda update -p {prefix} -c conda-forge --all"}},                                  \
    {                                                                                                     \
        .where = FROM_MODULE,                                                                             \
        .summary =                                                                                        \
            "Load the ROCm module alone. If that does not help, show this report to your administrator.", \
        .commands = {"module purge", "module load rocm"}                                                  \
    }

/* clang-format off */
const struct cause LIBRARY_CAUSES[] = {
    {"missing-dependency-library", SCOPE_ENVIRONMENT,
     "A library of ROCm or of a framework needs another that the dynamic loader cannot find.",
     REMEDIES(
        {"off-path", .summary = "It is installed, where the loader does not look. Add that folder.",
         .commands = {"export LD_LIBRARY_PATH={folder}\"${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}\""}},
        {.where = FROM_CONDA, .summary = "Install the conda-forge package that holds {missing}."},
        {.where = FROM_MODULE, .summary = "Load the module that holds {missing}, or ask your administrator for it.",
         .commands = {"module show rocm"}},
        {.where = FROM_PIP, .summary = "Wheels take some libraries from the system. Install the package that holds {missing}.",
         .commands = {"apt-file search {missing} || dnf provides '*/'{missing}"}},
        {.summary = "Install the package that holds {missing}. To find it:",
         .commands = {"apt-file search {missing} || dnf provides '*/'{missing}"}})},

    {"soname-skew", SCOPE_ENVIRONMENT,
     "A library was built against another release of one that it needs. A link from one version's name to the other's "
     "may load, and then crash.",
     REMEDIES(
        {"newer-rocm", .summary = "These wheels were built against a later ROCm. Use ROCm {release} or later, or build them "
                                  "again against this one."},
        {"other-build", .summary = "These wheels need {missing}, and so another release or build of ROCm. Use AMD's own build "
                                   "of the release that they were made for, or build the plugin against this one."},
        {"wheelhouse", .summary = "These wheels were built against another ROCm. Use that ROCm, or get the wheels for this one."},
        {"wheel", .summary = "These wheels were built against another ROCm. Use that ROCm, or the wheels for this one.",
         .commands = {"{pip} uninstall {plugins}", "{pip} install {wheels}"}},
        {"not-rocm", .summary = "This ROCm was built for another release of your distribution. Install the package that "
                                "holds {missing}, if there is one, or the ROCm that is built for this release.",
         .commands = {"apt-file search {missing} || dnf provides '*/'{missing}"}},
        REPAIR_BY_PACKAGING,
        {.where = FROM_DISTRIBUTION, .summary = "Take all of ROCm from one release of your distribution.",
         .commands = {"sudo apt-get install --fix-broken || sudo dnf distro-sync"}},
        {.summary = "Install all of ROCm's packages at one release, so that {missing} is among them.",
         .commands = {"apt list --installed 2>/dev/null | grep -iE 'roc|hip' || rpm -qa | grep -iE 'roc|hip'"}})},

    {"library-broken", SCOPE_ENVIRONMENT,
     "A library of ROCm or of a framework is damaged, incomplete or built for another system: it does not load, or lacks a function.",
     REMEDIES(
        {"wheel", .summary = "Install JAX's plugin again.", .commands = {"{pip} uninstall {plugins}", "{pip} install {wheels}"}},
        REPAIR_BY_PACKAGING,
        {.summary = "Reinstall the package that holds it.",
         .commands = {"dpkg -S \"$(realpath -m {library})\" || rpm -qf {library}"}})},

    {"system-libs-too-old", SCOPE_ENVIRONMENT,
     "This ROCm was built for a newer C or C++ library than the system has.",
     REMEDIES(
        {.where = FROM_MODULE, .summary = "Load a newer compiler's module, which brings its libstdc++.", .commands = {"module avail gcc"}},
        {.summary = "Install the ROCm that is built for this release of your distribution, or use a container."})},

    {"two-rocm-copies-in-process", SCOPE_ENVIRONMENT,
     "Libraries of two ROCm installations end up in one process. They crash, or report a lack of memory that is not real.",
     REMEDIES(
        {.where = FROM_MODULE, .summary = "Keep one ROCm module loaded.", .commands = {"module purge", "module load rocm"}},
        {.where = FROM_PIP | FROM_CONDA, .summary = "This environment has a whole ROCm of its own. Keep {other} away from it.",
         .commands = {"unset LD_LIBRARY_PATH LD_PRELOAD HSA_TOOLS_LIB"}},
        {.summary = "Take {other} out of LD_LIBRARY_PATH and LD_PRELOAD, or put this ROCm first. If a library of this "
                    "ROCm itself needs the other, reinstall it.",
         .commands = {"export LD_LIBRARY_PATH={hip_folder}"}})},

    {"apptainer-host-libs", SCOPE_CONTAINER,
     "Apptainer's --rocm puts the host's libraries ahead of the image's, and they do not fit it.",
     REMEDIES({.summary = "Leave --rocm out. The image needs only the devices.",
               .commands = {"apptainer exec --bind /dev/kfd,/dev/dri IMAGE rocm-doctor"}})},

    {"conda-libstdcxx", SCOPE_ENVIRONMENT,
     "A conda environment has its own libstdc++, which is loaded ahead of the system's and is too old for ROCm.",
     REMEDIES({.summary = "Update it.", .commands = {"conda install -c conda-forge 'libstdcxx-ng>=14'"}})},

    {"exec-stack-glibc", SCOPE_ENVIRONMENT,
     "A library is marked as needing an executable stack, which glibc refuses to give in dlopen from 2.41 on.",
     REMEDIES({.summary = "Use a newer build of it, or clear the mark, which ROCm's libraries do not need.",
               .commands = {"patchelf --clear-execstack \"$(realpath {file})\""}})},

    {"unversioned-so-missing", SCOPE_ENVIRONMENT,
     "A library opens another by its name without a version, a link that only development packages hold.",
     REMEDIES(
        {.where = FROM_PIP | FROM_CONDA, .summary = "Make the link.", .commands = {"ln -s {target} {link}"}},
        {.where = FROM_MODULE, .summary = "Ask your administrator for {link}, or make a link of your own.",
         .commands = {"mkdir -p ~/.local/rocm-links && ln -s {target} ~/.local/rocm-links/\"$(basename {link})\"",
                      "export LD_LIBRARY_PATH=~/.local/rocm-links\"${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}\""}},
        {.summary = "Install that library's development package, or just make the link.", .commands = {"sudo ln -s {target} {link}"}})},

    {"hipdnn-engine-missing", SCOPE_ENVIRONMENT,
     "hipDNN computes through engine plugins, and has none that it can load. MIOpen's own users are not affected.",
     REMEDIES({.summary = "Install this release's MIOpen plugin for hipDNN into {folder}, and unset any stale HIPDNN_PLUGIN_DIR."})},

    {"arch-not-compiled-in", SCOPE_ENVIRONMENT,
     "A library was not built for this GPU. Its kernels fail with \"invalid device function\" or hipErrorNoBinaryForGpu.",
     REMEDIES(
        {"wheel", .summary = "Use wheels that are built for {gfx}, or build JAX's plugin with --rocm_amdgpu_targets={gfx}."},
        {.where = FROM_PIP, .summary = "Install ROCm's wheels for {gfx}, or for its family."},
        {.summary = "Use a ROCm that is built for {gfx}, or build the library with GPU_TARGETS={gfx}. Distributions build "
                    "for some GPUs that AMD does not.",
         .commands = {"rocm-doctor support --gfx {gfx}"}})},

    {"gfx-override-needed", SCOPE_ENVIRONMENT,
     "The libraries have no code for this GPU, but have some for a close relative that it can pass for.",
     REMEDIES({.summary = "Unless you can get a build for {gfx}, override the target. AMD does not support this.",
               .commands = {"export HSA_OVERRIDE_GFX_VERSION={value}"}})},

    {"xnack-mismatch", SCOPE_ENVIRONMENT,
     "The code is for this GPU, but for the other setting of xnack (retrying page faults) or of sramecc.",
     REMEDIES(
        {"sramecc", .summary = "Use a build that leaves sramecc open: it follows the GPU's ECC mode."},
        {.summary = "Switch xnack. Where the kernel fixes it, as on some APUs, use amdgpu.noretry or a build for either setting.",
         .commands = {"export HSA_XNACK={value}"}})},

    {"kpack-missing-or-shadowed", SCOPE_ENVIRONMENT,
     "This ROCm keeps its kernels in a kpack archive for each GPU, and the one for this GPU is not found.",
     REMEDIES(
        {"variable", .summary = "{variable} keeps the library from its own archives.", .commands = {"unset {variable}"}},
        {.where = FROM_PIP, .summary = "Install the device wheel, from the index that ROCm's other wheels came from.",
         .commands = {"python -m pip install 'rocm[device-'{gfx}']'"}},
        {.summary = "Install this release's package for {gfx}.", .commands = {"apt-cache search amdrocm | grep gfx"}})},

    {"rocblas-tensile-missing", SCOPE_ENVIRONMENT,
     "rocBLAS keeps its matrix kernels in files for each target, and aborts on a GPU for which it has none.",
     REMEDIES(
        {"variable", .summary = "{folder_variable} names a folder without them.", .commands = {"unset {folder_variable}"}},
        {.where = FROM_PIP, .summary = "Install ROCm's wheels for {gfx}, or for its family."},
        {.summary = "Use a rocBLAS that is built for {gfx}. Distributions build for some GPUs that AMD does not.",
         .commands = {"rocm-doctor support --gfx {gfx}"}})},

    {"hipblaslt-arch", SCOPE_ENVIRONMENT,
     "hipBLASLt has no kernels for this GPU, and frameworks that choose it fail or warn.",
     REMEDIES(
        {"variable", .summary = "{folder_variable} names a folder without them.", .commands = {"unset {folder_variable}"}},
        {.summary = "Use a hipBLASLt that is built for {gfx}, or have PyTorch use rocBLAS.",
         .commands = {"export TORCH_BLAS_PREFER_HIPBLASLT=0"}})},
    {0},
};
/* clang-format on */
