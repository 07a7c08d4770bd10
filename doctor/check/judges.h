/* The judges that table.c names, by file, and what they share. */
#ifndef DOCTOR_CHECK_JUDGES_H
#define DOCTOR_CHECK_JUDGES_H

#include "doctor/check/check.h"
#include "doctor/data/support.h"

typedef void judge_function(const struct facts *facts, struct result *result);

/* driver.c */
judge_function judge_present, judge_kfd, judge_coverage;
/* quirks.c */
judge_function judge_firmware, judge_atomics, judge_memory, judge_driver_version;
/* access.c */
judge_function judge_kfd_node, judge_render_nodes, judge_sudo, judge_shm;
/* gpus.c */
judge_function judge_arch, judge_visible, judge_override;
/* install.c */
judge_function judge_install, judge_copies, judge_temporary, judge_miopen_folders, judge_bare_names,
    judge_libstdcxx;
/* listing.c */
judge_function judge_support;
/* loading.c */
judge_function judge_hip_load, judge_blas_load, judge_dnn_load, judge_blaslt_load, judge_rccl_load,
    judge_hipdnn_load, judge_engines;
/* jax_packages.c */
judge_function judge_jax_packages, judge_jax_variables, judge_jax_log;
/* jax_plugin.c */
judge_function judge_jax_plugin, judge_jax_import, judge_jax_toolchain;
/* jax_client.c */
judge_function judge_jax_client, judge_jax_arch, judge_jax_dnn;
/* jax_run.c */
judge_function judge_jax_run, judge_jax_solver, judge_jax_rnn, judge_jax_loop;
/* torch.c */
judge_function judge_torch_packages, judge_torch_run;
/* code.c */
judge_function judge_blas_code, judge_blaslt_code, judge_rccl_code, judge_jax_code;
/* hip.c */
judge_function judge_thunk, judge_hip_devices, judge_hip_memory;
/* opencl.c */
judge_function judge_opencl;
/* health.c */
judge_function judge_health;
/* peers.c */
judge_function judge_peer_copy, judge_peer_ipc;
/* compute.c */
judge_function judge_kernel, judge_gemm, judge_conv, judge_tuned_conv, judge_dropout, judge_rnn,
    judge_small_stack, judge_conv_on_all;

/* "GPU 2 (0000:03:00.0)" */
const char *gpu_label(const struct gpu *gpu);
/* The products that the GPU may be, and whether this ROCm lists it. */
struct products gpu_products(const struct gpu *gpu);
struct answer gpu_support(const struct facts *facts, const struct gpu *gpu);
/* The target that an override makes of the GPU, or NULL if it keeps its own. */
const char *gpu_disguise(const struct gpu *gpu);
/* Fills in the fix that shows programs only the strongest kind of visible GPU, and gives one of them. */
const struct gpu *suggest_best_gpus(const struct facts *facts, struct result *result);
/* Whether AMD lists this kernel driver for this ROCm. */
struct answer driver_fit(const struct facts *facts);

/* The target that programs see: HIP's answer, or the override, or the driver's. */
const char *gpu_target(const struct gpu *gpu);
/* Whether software for a GPU matters here: there is one, or --no-gpu stands for one. */
bool gpu_is_expected(const struct facts *facts);

/* Fails with all that the loader does not find for `name`, which is a `wheel`'s library or else ROCm's own.
 */
void explain_gaps(const struct facts *facts, const char *name, struct gaps gaps, bool wheel,
                  struct result *result);
/* Fails with why the loader refused the library. */
void explain_refusal(const struct facts *facts, const struct library *library, const char *reason,
                     struct result *result);
/* Fails because this XLA does not accept the target, and says which would. */
void refuse_target(const char *gfx, const char *xla, struct texts accepted, struct result *result);

bool rccl_is_needed(const struct facts *facts);
bool from_apptainer_host(const char *path);
/* The cause when this library comes from outside the ROCm in use; fills in its fix. */
const char *mixture_cause(const char *stranger, struct result *result);

/* Concludes from a task that crashed, hung, never ran, returned an error or gave wrong values, and then gives
 * true. In every case the task's output becomes evidence. `what` names the work, as in "the half kernel". */
bool task_went_wrong(const struct task *task, const char *what, struct result *result);
/* The same, and then passes if it compared values. Gives whether it passed. */
bool judge_proof(const struct task *task, const char *what, struct result *result);

#endif
