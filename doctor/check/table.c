#include "doctor/check/judges.h"

#define PROOF (ON_HARDWARE | ON_SOFTWARE | ON_EACH_GPU)
#define JAX_ON_GPU (ON_HARDWARE | ON_SOFTWARE | ON_PYTHON)
#define KERNEL(name, title, prerequisite) \
    {"kernel." name,                      \
     "Kernels",                           \
     title,                               \
     LEVEL_SMOKE,                         \
     SCOPE_NODE,                          \
     PROOF | LISTED,                      \
     .needs = {prerequisite},             \
     .probe = &PROBE_KERNELS,             \
     .judge = judge_kernel}

#define LOADS(id, group, name, flags, function) \
    {id,                                        \
     group,                                     \
     name " loads and has its entry points",    \
     LEVEL_FULL,                                \
     SCOPE_ENVIRONMENT,                         \
     ON_SOFTWARE | (flags),                     \
     .needs = {"hip.load"},                     \
     .probe = &PROBE_LIBRARIES,                 \
     .judge = (function)}
#define AFTER_CONV(id, title, function) \
    {id,                                \
     "DNN",                             \
     title,                             \
     LEVEL_FULL,                        \
     SCOPE_ENVIRONMENT,                 \
     PROOF,                             \
     .needs = {"dnn.conv"},             \
     .probe = &PROBE_CONV,              \
     .judge = (function)}

/* clang-format off */
const struct check CHECKS[] = {
    {"gpu.present", "GPU", "The machine has an AMD GPU", LEVEL_QUICK, SCOPE_NODE, ON_HARDWARE | HEADLINE,
     .judge = judge_present},
    {"driver.kfd", "Driver", "The amdgpu driver offers a GPU for compute", LEVEL_QUICK, SCOPE_NODE, ON_HARDWARE | HEADLINE,
     .needs = {"gpu.present"}, .judge = judge_kfd},
    {"driver.gpus", "Driver", "The driver has every AMD GPU on the PCI bus", LEVEL_QUICK, SCOPE_NODE, ON_HARDWARE,
     .needs = {"driver.kfd"}, .judge = judge_coverage},
    {"driver.firmware", "Driver", "No GPU runs firmware that is known to be bad", LEVEL_QUICK, SCOPE_NODE, ON_HARDWARE,
     .needs = {"driver.kfd"}, .judge = judge_firmware},
    {"driver.atomics", "Driver", "Each GPU's PCIe link has atomics", LEVEL_QUICK, SCOPE_NODE, ON_HARDWARE,
     .needs = {"driver.kfd"}, .judge = judge_atomics},
    {"driver.memory", "Driver", "An integrated GPU is offered all of its memory", LEVEL_QUICK, SCOPE_NODE, ON_HARDWARE,
     .needs = {"driver.kfd"}, .judge = judge_memory},
    {"access.kfd", "Access", "/dev/kfd opens, or under WSL2 /dev/dxg", LEVEL_QUICK, SCOPE_CONTAINER, ON_HARDWARE | HEADLINE,
     .needs = {"driver.kfd"}, .judge = judge_kfd_node},
    {"access.render", "Access", "The GPUs' render nodes open", LEVEL_QUICK, SCOPE_CONTAINER, ON_HARDWARE | HEADLINE,
     .needs = {"access.kfd"}, .judge = judge_render_nodes},
    {"access.sudo", "Access", "The doctor sees what the user's programs see", LEVEL_QUICK, SCOPE_ENVIRONMENT, ON_HARDWARE,
     .needs = {"access.render"}, .judge = judge_sudo},
    {"gpu.visible", "Access", "The visibility variables leave a GPU", LEVEL_QUICK, SCOPE_ENVIRONMENT, ON_HARDWARE | HEADLINE,
     .needs = {"access.render"}, .judge = judge_visible},
    {"gpu.override", "GPU", "HSA_OVERRIDE_GFX_VERSION is unset or fits", LEVEL_QUICK, SCOPE_ENVIRONMENT, ON_HARDWARE,
     .needs = {"driver.kfd"}, .probe = &PROBE_ROCM, .judge = judge_override},
    {"peer.shm", "Access", "/dev/shm is large enough for several GPUs", LEVEL_QUICK, SCOPE_CONTAINER, ON_HARDWARE,
     .needs = {"gpu.visible"}, .judge = judge_shm},

    {"rocm.install", "ROCm", "A ROCm installation is found", LEVEL_QUICK, SCOPE_ENVIRONMENT, ON_SOFTWARE | HEADLINE,
     .probe = &PROBE_ROCM, .judge = judge_install},
    {"rocm.copies", "ROCm", "HIP gets its own ROCr and comgr, not another ROCm's", LEVEL_QUICK, SCOPE_ENVIRONMENT, ON_SOFTWARE,
     .needs = {"rocm.install"}, .judge = judge_copies},
    {"rocm.tmpdir", "ROCm", "The temporary folder is writable", LEVEL_QUICK, SCOPE_ENVIRONMENT, ON_SOFTWARE,
     .needs = {"rocm.install"}, .judge = judge_temporary},
    {"driver.version", "Driver", "The kernel driver fits this ROCm", LEVEL_QUICK, SCOPE_NODE, ON_HARDWARE,
     .needs = {"driver.kfd"}, .probe = &PROBE_ROCM, .judge = judge_driver_version},
    {"hip.load", "HIP", "HIP loads and has its entry points", LEVEL_SMOKE, SCOPE_ENVIRONMENT, ON_SOFTWARE | HEADLINE,
     .needs = {"rocm.install"}, .probe = &PROBE_HIP_LOAD, .judge = judge_hip_load},
    {"hsa.topology", "HIP", "hsakmt, or ROCr, agrees with the driver's topology", LEVEL_SMOKE, SCOPE_NODE, ON_HARDWARE | ON_SOFTWARE,
     .needs = {"gpu.visible", "gpu.override", "hip.load"}, .after = {"driver.version"},
     .probe = &PROBE_HIP_DEVICES, .judge = judge_thunk},
    {"hip.devices", "HIP", "HIP sees the GPUs that it should", LEVEL_SMOKE, SCOPE_ENVIRONMENT, ON_HARDWARE | ON_SOFTWARE | HEADLINE,
     .needs = {"gpu.visible", "gpu.override", "hip.load"}, .after = {"driver.version", "hsa.topology"},
     .probe = &PROBE_HIP_DEVICES, .judge = judge_hip_devices},
    /* These two come after HIP's answer, which replaces the prediction of what is visible. */
    {"gpu.arch", "GPU", "The GPUs' targets, and whether they are alike", LEVEL_QUICK, SCOPE_ENVIRONMENT, ON_HARDWARE | HEADLINE,
     .needs = {"driver.kfd"}, .judge = judge_arch},
    {"rocm.support", "ROCm", "Whether AMD lists each GPU for this ROCm", LEVEL_QUICK, SCOPE_ENVIRONMENT, ON_HARDWARE | ON_SOFTWARE,
     .needs = {"driver.kfd", "rocm.install"}, .judge = judge_support},

    KERNEL("copy", "Copies to and from the GPU", "hip.devices"),
    KERNEL("elementwise", "Element-wise arithmetic", "kernel.copy"),
    KERNEL("local", "Local memory and barriers", "kernel.elementwise"),
    KERNEL("atomics", "Atomics in global and local memory", "kernel.elementwise"),
    KERNEL("scratch", "Scratch memory", "kernel.elementwise"),
    KERNEL("half", "Half precision", "kernel.elementwise"),
    KERNEL("double", "Double precision", "kernel.elementwise"),
    KERNEL("matmul", "A tiled matrix product", "kernel.local"),
    {"hip.memory", "HIP", "HIP can tell how much memory is free, which frameworks ask first", LEVEL_SMOKE, SCOPE_NODE, PROOF,
     .needs = {"kernel.copy"}, .after = {"kernel.elementwise"}, .probe = &PROBE_KERNELS, .judge = judge_hip_memory},
    {"opencl.compute", "OpenCL", "A card on which ROCm fails computes through OpenCL", LEVEL_SMOKE, SCOPE_NODE, ON_HARDWARE | ON_SOFTWARE | HEADLINE | QUIET,
     .needs = {"gpu.present"}, .after = {"access.kfd", "access.render", "gpu.visible", "gpu.override"}, .probe = &PROBE_OPENCL, .judge = judge_opencl},
    {"gpu.health", "Health", "Temperature, ECC errors, PCIe link and memory in use", LEVEL_QUICK, SCOPE_NODE, ON_HARDWARE | HEADLINE | QUIET,
     .needs = {"driver.kfd"}, .probe = &PROBE_HEALTH, .judge = judge_health},

    LOADS("blas.registered", "BLAS", "rocBLAS", HEADLINE, judge_blas_load),
    {"blas.code", "BLAS", "rocBLAS holds code for the GPU", LEVEL_FULL, SCOPE_ENVIRONMENT, PROOF,
     .needs = {"blas.registered", "kernel.copy"}, .after = {"kernel.elementwise"}, .probe = &PROBE_GEMM, .judge = judge_blas_code},
    {"blas.gemm", "BLAS", "rocBLAS multiplies matrices", LEVEL_FULL, SCOPE_ENVIRONMENT, PROOF | HEADLINE,
     .needs = {"blas.registered", "kernel.copy"}, .after = {"kernel.elementwise", "blas.code"}, .probe = &PROBE_GEMM, .judge = judge_gemm},
    LOADS("blaslt.load", "BLAS", "hipBLASLt", 0, judge_blaslt_load),
    {"blaslt.code", "BLAS", "hipBLASLt holds code for the GPU", LEVEL_FULL, SCOPE_ENVIRONMENT, PROOF,
     .needs = {"blaslt.load", "hip.devices"}, .after = {"blas.code"}, .probe = &PROBE_LIBRARIES, .judge = judge_blaslt_code},

    LOADS("dnn.registered", "DNN", "MIOpen", HEADLINE, judge_dnn_load),
    {"dnn.cache", "DNN", "MIOpen can write to its folders", LEVEL_FULL, SCOPE_ENVIRONMENT, ON_SOFTWARE,
     .needs = {"dnn.registered", "rocm.tmpdir"}, .probe = &PROBE_FOLDERS, .judge = judge_miopen_folders},
    {"dnn.conv", "DNN", "MIOpen compiles and runs a convolution, from a cold cache", LEVEL_FULL, SCOPE_ENVIRONMENT, PROOF | HEADLINE,
     .needs = {"dnn.registered", "kernel.copy"}, .after = {"kernel.elementwise", "blas.code", "blas.gemm"}, .probe = &PROBE_CONV, .judge = judge_conv},
    AFTER_CONV("dnn.small_stack", "It does so on a 512 KB stack, as XLA's threads have", judge_small_stack),
    AFTER_CONV("dnn.conv_tuned", "MIOpen runs a plain 3 x 3 convolution, on its tuned kernels", judge_tuned_conv),
    AFTER_CONV("dnn.dropout", "MIOpen compiles and runs dropout, as JAX's LSTM needs", judge_dropout),
    {"dnn.rnn", "RNN", "MIOpen runs an LSTM with unequal weights and a dropout descriptor, as JAX does", LEVEL_FULL, SCOPE_ENVIRONMENT, PROOF | HEADLINE | QUIET,
     .needs = {"dnn.conv"}, .probe = &PROBE_CONV, .judge = judge_rnn},
    {"dnn.multi_gpu", "DNN", "One process can use MIOpen on every GPU", LEVEL_FULL, SCOPE_ENVIRONMENT, ON_HARDWARE | ON_SOFTWARE,
     .needs = {"dnn.conv"}, .after = {"blas.code", "blas.gemm", "kernel.elementwise"}, .probe = &PROBE_CONV_ON_ALL, .judge = judge_conv_on_all},
    LOADS("hipdnn.load", "hipDNN", "hipDNN", HEADLINE | QUIET, judge_hipdnn_load),
    {"hipdnn.engines", "hipDNN", "hipDNN's engine plugins load", LEVEL_FULL, SCOPE_ENVIRONMENT, ON_SOFTWARE | HEADLINE,
     .needs = {"hipdnn.load"}, .after = {"dnn.registered"}, .judge = judge_engines},

    LOADS("rccl.load", "RCCL", "RCCL", HEADLINE | QUIET, judge_rccl_load),
    {"rccl.code", "RCCL", "RCCL holds code for the GPU", LEVEL_FULL, SCOPE_ENVIRONMENT, PROOF,
     .needs = {"rccl.load", "hip.devices"}, .after = {"blas.code"}, .probe = &PROBE_LIBRARIES, .judge = judge_rccl_code},
    {"rocm.names", "ROCm", "The names that libraries open later exist", LEVEL_FULL, SCOPE_ENVIRONMENT, ON_SOFTWARE,
     .needs = {"hip.load"}, .after = {"dnn.conv"}, .probe = &PROBE_LATENT, .judge = judge_bare_names},
    {"rocm.libstdcxx", "ROCm", "conda's libstdc++ is new enough for ROCm", LEVEL_FULL, SCOPE_ENVIRONMENT, ON_SOFTWARE,
     .needs = {"hip.load"}, .after = {"blas.registered", "dnn.registered"}, .probe = &PROBE_LATENT, .judge = judge_libstdcxx},

    {"peer.copy", "Peers", "Copies between every two GPUs arrive byte for byte", LEVEL_FULL, SCOPE_NODE, ON_HARDWARE | ON_SOFTWARE | HEADLINE | QUIET,
     .needs = {"kernel.copy"}, .after = {"kernel.elementwise"}, .probe = &PROBE_PEERS, .judge = judge_peer_copy},
    {"peer.ipc", "Peers", "One process can open another's GPU memory, as RCCL does", LEVEL_FULL, SCOPE_ENVIRONMENT, ON_HARDWARE | ON_SOFTWARE,
     .needs = {"peer.copy"}, .probe = &PROBE_IPC, .judge = judge_peer_ipc},

    {"jax.packages", "JAX", "The installed JAX is for ROCm, and its packages fit together", LEVEL_QUICK, SCOPE_ENVIRONMENT, ON_PYTHON | HEADLINE | QUIET,
     .probe = &PROBE_PYTHON, .judge = judge_jax_packages},
    {"jax.variables", "JAX", "No variable keeps JAX off the GPU", LEVEL_QUICK, SCOPE_ENVIRONMENT, ON_PYTHON,
     .needs = {"jax.packages"}, .probe = &PROBE_JAX_FILES, .judge = judge_jax_variables},
    {"jax.plugin", "JAX", "Its ROCm backend and extension modules load", LEVEL_QUICK, SCOPE_ENVIRONMENT, ON_PYTHON | ON_SOFTWARE,
     .needs = {"jax.packages"}, .after = {"rocm.install", "hip.load"}, .probe = &PROBE_JAX_FILES, .judge = judge_jax_plugin},
    {"jax.client", "JAX", "XLA makes a client on the GPU", LEVEL_FULL, SCOPE_ENVIRONMENT, JAX_ON_GPU,
     .needs = {"jax.plugin", "kernel.elementwise"}, .after = {"jax.variables"}, .probe = &PROBE_JAX_RUNS, .judge = judge_jax_client},
    {"jax.arch", "JAX", "XLA's list of targets has each GPU", LEVEL_QUICK, SCOPE_ENVIRONMENT, ON_PYTHON | ON_HARDWARE,
     .needs = {"jax.packages", "gpu.visible"}, .after = {"jax.client", "gpu.override"}, .judge = judge_jax_arch},
    {"jax.import", "JAX", "`import jax` works", LEVEL_FULL, SCOPE_ENVIRONMENT, ON_PYTHON | ON_SOFTWARE,
     .needs = {"jax.plugin"}, .judge = judge_jax_import},
    {"jax.toolchain", "JAX", "XLA finds its linker and bitcode", LEVEL_FULL, SCOPE_ENVIRONMENT, ON_PYTHON | ON_SOFTWARE,
     .needs = {"jax.plugin"}, .judge = judge_jax_toolchain},
    {"jax.code", "JAX", "JAX's files hold code for the GPU", LEVEL_FULL, SCOPE_ENVIRONMENT, JAX_ON_GPU | ON_EACH_GPU,
     .needs = {"jax.plugin", "hip.devices"}, .after = {"jax.client", "jax.arch", "jax.toolchain"}, .probe = &PROBE_JAX_FILES, .judge = judge_jax_code},
    {"jax.run", "JAX", "In the user's Python, a computation lands on the GPU", LEVEL_FULL, SCOPE_ENVIRONMENT, JAX_ON_GPU | HEADLINE,
     .needs = {"jax.import", "jax.toolchain", "kernel.elementwise"},
     .after = {"jax.variables", "jax.client", "jax.arch", "jax.code"}, .judge = judge_jax_run},
    {"jax.dnn", "JAX DNN", "XLA's DNN plugin is linked, loadable and registered, and ran", LEVEL_FULL, SCOPE_ENVIRONMENT, JAX_ON_GPU | HEADLINE | QUIET,
     .needs = {"jax.client", "jax.toolchain"}, .after = {"jax.run", "jax.code", "dnn.registered", "dnn.conv"}, .judge = judge_jax_dnn},
    {"jax.log", "JAX DNN", "Which of JAX's alarming messages are harmless", LEVEL_QUICK, SCOPE_ENVIRONMENT, ON_PYTHON,
     .needs = {"jax.packages"}, .judge = judge_jax_log},
    {"jax.loop", "JAX", "A compiled loop runs", LEVEL_FULL, SCOPE_ENVIRONMENT, JAX_ON_GPU,
     .needs = {"jax.run"}, .judge = judge_jax_loop},
    {"jax.solver", "JAX", "A linear solver runs, through the plugin's own kernels", LEVEL_FULL, SCOPE_ENVIRONMENT, JAX_ON_GPU,
     .needs = {"jax.run"}, .after = {"blas.code", "blas.gemm"}, .judge = judge_jax_solver},
    {"jax.rnn", "JAX RNN", "An LSTM runs on MIOpen", LEVEL_FULL, SCOPE_ENVIRONMENT, JAX_ON_GPU | HEADLINE | QUIET,
     .needs = {"jax.run"}, .after = {"dnn.registered", "dnn.conv"}, .judge = judge_jax_rnn},

    {"torch.packages", "PyTorch", "The installed PyTorch is for ROCm", LEVEL_QUICK, SCOPE_ENVIRONMENT, ON_PYTHON | HEADLINE | QUIET,
     .probe = &PROBE_PYTHON, .judge = judge_torch_packages},
    {"torch.run", "PyTorch", "In the user's Python, PyTorch computes on the GPU", LEVEL_FULL, SCOPE_ENVIRONMENT, ON_PYTHON | ON_HARDWARE | ON_SOFTWARE | HEADLINE,
     .needs = {"torch.packages", "kernel.elementwise"}, .probe = &PROBE_TORCH, .judge = judge_torch_run},
    {0},
};
/* clang-format on */
