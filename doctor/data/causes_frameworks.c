/* Causes in JAX and PyTorch, and in sets of wheels. */
#include "doctor/data/causes.h"

/* clang-format off */
const struct cause FRAMEWORK_CAUSES[] = {
    {"wrong-or-missing-framework-build", SCOPE_ENVIRONMENT,
     "The framework is built for the CPU alone or for NVIDIA's GPUs, or a part of it is missing. It then uses the CPU, "
     "and says little or nothing.",
     REMEDIES(
        {"torch", .summary = "Remove it, then install the ROCm build with the command from https://pytorch.org/get-started/locally.",
         .commands = {"{pip} uninstall torch"}},
        {"replace", .summary = "Replace the CUDA plugin by the ROCm one.",
         .commands = {"{pip} uninstall {plugins}", "{pip} install {wheels}"}},
        {.summary = "Install JAX with the plugin for your ROCm, naming all four packages.", .commands = {"{pip} install {wheels}"}})},

    {"jax-plugin-package-mismatch", SCOPE_ENVIRONMENT,
     "jax, jaxlib, jax-rocmN-plugin and jax-rocmN-pjrt work only as a set: of one release, and for one ROCm.",
     REMEDIES(
        {"extra", .summary = "Name {plugin} and {pjrt} in place of the extra."},
        {"selfbuilt", .summary = "A build of your own gets a version that ends in .dev0+selfbuilt, which comes before the "
                                 "release that jax pins. Build it again as a release.",
         .commands = {"python build/build.py build --wheels=jaxlib --bazel_options=--repo_env=ML_WHEEL_TYPE=release"}},
        {"wheels", .summary = "Get all four of one release, and ask for jax-rocmN-plugin by its name."},
        {"core", .summary = "Install a set that fits.", .commands = {"{pip} install {wheels}"}},
        {.summary = "Remove the plugins, and install a set that fits.",
         .commands = {"{pip} uninstall {plugins}", "{pip} install {wheels}"}})},

    {"jax-platform-forced", SCOPE_ENVIRONMENT,
     "A variable tells JAX to use another platform, or none of the GPUs. Some of JAX's own error messages advise one.",
     REMEDIES({.summary = "Unset it, and take it out of whatever sets it.", .commands = {"unset {variables}"}})},

    {"framework-import-failed", SCOPE_ENVIRONMENT,
     "The framework cannot be imported. Most often another package, such as NumPy, is missing or does not fit it.",
     REMEDIES({.summary = "See what is amiss among the packages.", .commands = {"{pip} check"}})},

    {"xla-arch-allowlist", SCOPE_ENVIRONMENT,
     "XLA has its own list of GPU targets, and leaves out a GPU that is not on it, however well ROCm serves that GPU.",
     REMEDIES(
        {"override", .summary = "No known JAX accepts {gfx}, but it can pass for a close relative. AMD does not support this.",
         .commands = {"export HSA_OVERRIDE_GFX_VERSION={value}"}},
        {"unnamed", .summary = "Use a JAX that accepts your GPU. The diagnosis names the target, and the releases that do.",
         .commands = {"rocm-doctor"}},
        {"none", .summary = "No JAX in the tables accepts {gfx}. Try AMD's newest build, or add the target to XLA's "
                            "kSupportedGfxVersions and build the plugin."},
        {.summary = "Use a JAX that accepts {gfx}, one of {releases}, in a build for your ROCm.",
         .commands = {"rocm-doctor support --gfx {gfx} --jax VERSION --rocm VERSION"}})},

    {"xla-lld-not-found", SCOPE_ENVIRONMENT,
     "XLA links each kernel with ROCm's ld.lld. It looks under LLVM_PATH or ROCM_PATH, and never on PATH, whatever its message says.",
     REMEDIES(
        {"elsewhere", .summary = "Tell it where the linker is.", .commands = {"export LLVM_PATH={folder}"}},
        {.summary = "Install ROCm's LLVM (rocm-llvm from AMD, lld from a distribution), and set LLVM_PATH to the folder that "
                    "has bin/ld.lld."})},

    {"xla-bitcode-not-found", SCOPE_ENVIRONMENT,
     "XLA takes functions such as sin from ROCm's device libraries. It looks in HIP_DEVICE_LIB_PATH, or under ROCM_PATH.",
     REMEDIES(
        {"elsewhere", .summary = "Tell it where they are.", .commands = {"export HIP_DEVICE_LIB_PATH={folder}"}},
        {.summary = "Install the package rocm-device-libs, and set HIP_DEVICE_LIB_PATH to the folder that has ocml.bc."})},

    {"xla-command-buffer-crash", SCOPE_ENVIRONMENT,
     "XLA replays loops as HIP graphs, on which some ROCm releases crash, 7.2.0 among them.",
     REMEDIES({.summary = "Turn them off, or move to a later ROCm.",
               .commands = {"export XLA_FLAGS=\"$XLA_FLAGS --xla_gpu_enable_command_buffer=\""}})},

    {"dnn-not-registered", SCOPE_ENVIRONMENT,
     "XLA has no MIOpen to give convolutions to: its DNN plugin has no factory or no handle, or is passed over.",
     REMEDIES(
        {"flag", .summary = "Take --xla_gpu_experimental_disable_binary_libraries out of XLA_FLAGS."},
        {"bypassed", .summary = "Convolutions work, but may be slow. Try without XLA_FLAGS.", .commands = {"unset XLA_FLAGS"}},
        {.summary = "Install MIOpen from the ROCm that this JAX was built for, and let MIOpen say why it does not start.",
         .commands = {"MIOPEN_LOG_LEVEL=5 rocm-doctor -v"}})},

    {"jax-rnn-unavailable", SCOPE_ENVIRONMENT,
     "jax.experimental.rnn.lstm needs a module of its own on MIOpen, which JAX has from 0.6.0 on. Convolutions do not "
     "depend on it, nor do Flax's LSTMs.",
     REMEDIES(
        {"broken", .summary = "Do not use it with this JAX and ROCm: jax.experimental.rnn.lstm_ref computes the same without MIOpen."},
        {.summary = "Use JAX 0.6.0 or later, or jax.experimental.rnn.lstm_ref, which computes the same without MIOpen."})},

    {"cpu-fallback", SCOPE_ENVIRONMENT,
     "The framework runs on the CPU, and no more specific cause is known.",
     REMEDIES(
        {"torch", .summary = "Let the HIP that PyTorch brings say why it leaves the GPU out.",
         .commands = {"AMD_LOG_LEVEL=3 {python} -c 'import torch; torch.cuda.init()'"}},
        {.summary = "Make JAX insist on the GPU, so that it gives its reason.",
         .commands = {"JAX_PLATFORMS=rocm TF_CPP_MIN_LOG_LEVEL=0 {python} -c 'import jax; jax.devices()'"}})},

    {"harmless-log-line", SCOPE_ENVIRONMENT,
     "A line that looks like an error and is none. jaxlib 0.4.17 to 0.4.25 prints \"Invalid plugin kind specified: DNN\" "
     "just before it registers MIOpen as usual.",
     REMEDIES({.summary = "Nothing needs doing."})},
    {0},
};

const struct cause WHEEL_CAUSES[] = {
    {"wheel-corrupt", SCOPE_ENVIRONMENT,
     "A file is not a wheel that pip can install.",
     REMEDIES(
        {"name", .summary = "Give it back the name that it was built with, or remove it."},
        {.summary = "Download or build it again, or remove it."})},

    {"wheel-unresolvable", SCOPE_ENVIRONMENT,
     "No wheel meets a requirement, so pip would stop.",
     REMEDIES(
        {"platform", .summary = "Get the wheel for that Python and system. If they are not the ones that you install for, "
                                "name yours with --python-version and --glibc."},
        {"pin", .summary = "If you want that very version, add {pin} to the requirements."},
        {"version", .summary = "Add a version that meets every requirement on it, or loosen those that are yours."},
        {.summary = "Add it to the folder, or name an index that has it with --index.",
         .commands = {"pip download --only-binary :all: --python-version {version} --dest {folder} {requirement}"}})},

    {"wheel-left-out", SCOPE_ENVIRONMENT,
     "pip would succeed, but not with what you seem to expect.",
     REMEDIES(
        {"extra", .summary = "Check the extra's name against those that this version has, which -v lists."},
        {"url", .summary = "Put that wheel into the folder if the install is to work without a network."},
        {.summary = "Name that wheel's project and version among the requirements."})},
    {0},
};
/* clang-format on */
