/* What a worker can be told to do, and how it answers. Nothing is released: the process is about to end, and
 * tearing a vendor's runtime down is one more place to hang. */
#ifndef DOCTOR_WORKER_VERBS_H
#define DOCTOR_WORKER_VERBS_H

#include "doctor/base/json.h"
#include "kernels/proof.h"

struct work {
    xlr_registry *registry;
    const char *subject;
    const char *rocm;
};

/* Outside plugins are loaded only when they are asked about, so that they cannot sway a diagnosis. */
void open_registry(struct work *work, bool outside);
/* A built-in one, or else an outside one. */
xlr_plugin *find_plugin(struct work *work, const char *name);
/* By a name such as "rocm:0". */
xlr_error *open_named_device(struct work *work, const char *name, xlr_device **device);

void send_begin(const char *task);
void send_step(const char *call);
/* Whether libxlr's calls are announced. */
void send_steps(bool wanted);
/* Takes over `error` and `data`; either may be NULL. Gives whether there was no error. */
bool send_result(xlr_error *error, json_t *data);

/* A result for a failure outside libxlr. */
PRINTF(2) void send_failure(xlr_code code, const char *message, ...);

/* For libraries that are no plugins. Fills `api`, a struct of function pointers, with the symbols named in
 * the space-separated list, in their order. On failure it sends the result and gives false. */
bool open_library(const char *path, const char *symbols, void *api);
/* Announces a call, then makes it. */
#define CALL(api, function, ...) (send_step(#function), (api)->function(__VA_ARGS__))

/* Differs in every run, so that what an earlier run left in the GPU's memory is wrong for this one. */
uint32_t fresh_seed(void);
json_t *tally_json(const struct tally *tally, uint32_t seed);

void work_load(const struct work *work);
void work_devices(const struct work *work);
/* The same, which also gives whether there is just one. */
bool list_devices(const struct work *work);
void work_all_on_one(const struct work *work);
void work_kernels(const struct work *work);
void work_gemm(const struct work *work);
void work_conv(const struct work *work);
void work_conv_on_main_stack(const struct work *work);
void work_conv_on_all(const struct work *work);
void work_open(const struct work *work);
void work_peers(const struct work *work);
void work_ipc(const struct work *work);
void work_hsakmt(const struct work *work);
void work_rocr(const struct work *work);
void work_smi(const struct work *work);
void work_pjrt(const struct work *work);
void work_python(const struct work *work);
void work_outside(const struct work *work);
void work_product(const struct work *work);
void work_opencl(const struct work *work);
void work_bench(const struct work *work);

#endif
