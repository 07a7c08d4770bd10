/* Runs proofs on one GPU. */
#include "doctor/base/clock.h"
#include "doctor/worker/verbs.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* What the proofs of one job share. Each part is made by the first task that needs it. */
struct bench {
    xlr_device *device;
    xlr_module *module;
};

/* The subject is the GPU's ordinal among all; where the doctor has hidden the others, it is the only one
 * left. After an '@' comes the PCI address that HIP first gave it, since a GPU that vanishes renumbers the
 * rest. Without a device and without an error, it is gone. */
static xlr_error *open_subject(const struct work *work, xlr_device **device)
{
    xlr_plugin *rocm = xlr_registry_find(work->registry, "rocm");
    size_t count = 0;
    xlr_error *error = xlr_device_count(rocm, &count);
    bool alone = count == 1 && getenv("ROCR_VISIBLE_DEVICES");
    char *pci = NULL;
    const size_t ordinal = strtoul(work->subject, &pci, 10);
    if (error || (!alone && ordinal >= count))
        return error;
    error = xlr_device_open(rocm, alone ? 0 : ordinal, device);
    if (!error && *pci && pci[1] && !text_is(xlr_device_get_info(*device)->pci, pci + 1))
        *device = NULL;
    return error;
}

static xlr_error *prepare(const struct work *work, const struct proof *proof, struct bench *bench)
{
    xlr_error *error = NULL;
    if (!bench->device)
        error = open_subject(work, &bench->device);
    if (!error && bench->device && proof->needs_module && !bench->module)
        error = xlr_module_load(bench->device, &SMOKE_PROGRAM, &bench->module);
    return error;
}

uint32_t fresh_seed(void)
{
    return (uint32_t)(uint64_t)(now() * 1e9) ^ ((uint32_t)getpid() << 16);
}

json_t *tally_json(const struct tally *tally, uint32_t seed)
{
    /* json_real gives NULL for what JSON cannot hold, and "o*" then leaves the member out. */
    return json_pack("{sI sI sI so* so* sI}", "compared", (json_int_t)tally->compared, "wrong",
                     (json_int_t)tally->wrong, "first_wrong", (json_int_t)tally->first_wrong, "got",
                     json_real(tally->got), "expected", json_real(tally->expected), "seed", (json_int_t)seed);
}

/* Gives whether the values were right. */
static bool prove(const struct work *work, const struct proof *proof, struct bench *bench)
{
    send_begin(proof->name);
    struct tally tally = {0};
    uint32_t seed = fresh_seed();
    xlr_error *error = prepare(work, proof, bench);
    if (!error && !bench->device)
        return !send_result(NULL, json_pack("{si sb}", "code", XLR_NO_DEVICE, "gone", true));
    if (!error)
        error = proof_run(proof, work->registry, bench->device, bench->module, seed, &tally);
    json_t *data = tally_json(&tally, seed);
    json_object_set_new(data, "code_object", json_text(xlr_module_target(bench->module)));
    return send_result(error, data) && tally.wrong == 0;
}

void work_kernels(const struct work *work)
{
    /* The others build on the copy and the first kernel, and mean nothing without them. */
    const struct proof *independent = &SMOKE_PROOFS[2];
    struct bench bench = {0};
    for (const struct proof *proof = SMOKE_PROOFS; proof->name; proof++)
        if (!prove(work, proof, &bench) && proof < independent)
            return;

    send_begin("memory");
    uint64_t bytes = 0;
    xlr_error *error = xlr_device_free_memory(bench.device, &bytes);
    send_result(error, json_pack("{so}", "free_bytes", json_known(bytes)));
}

void work_all_on_one(const struct work *work)
{
    if (!list_devices(&(struct work){work->registry, "rocm", work->rocm}))
        return;
    /* Only the ROCr that HIP has loaded: a second one would spoil the process. */
    if (*work->subject && dlopen(work->subject, RTLD_NOW | RTLD_NOLOAD))
        work_rocr(work);
    work_kernels(&(struct work){work->registry, "0", work->rocm});
}

/* By the tiled kernel, so that it needs no BLAS; by BLAS on a platform that runs no kernels. */
static void prove_product(struct work *work, const char *name)
{
    const struct proof *proof = SMOKE_PROOFS;
    struct bench bench = {0};
    struct tally tally = {0};
    const uint32_t seed = fresh_seed();
    while (!text_is(proof->name, "matmul"))
        proof++;
    xlr_error *error = open_named_device(work, name, &bench.device);
    error = error ? error : xlr_module_load(bench.device, &SMOKE_PROGRAM, &bench.module);
    if (xlr_error_code(error) == XLR_UNIMPLEMENTED) {
        error = NULL;
        proof = &PRODUCT_PROOF;
    }
    error = error ? error : proof_run(proof, work->registry, bench.device, bench.module, seed, &tally);
    const xlr_device_info *info = xlr_device_get_info(bench.device);
    json_t *data = tally_json(&tally, seed);
    if (info)
        json_object_update_new(
            data, json_pack("{so so}", "name", json_text(info->name), "pci", json_text(info->pci)));
    send_result(error, data);
}

void work_product(const struct work *work)
{
    struct work own = *work;
    send_begin("matmul");
    prove_product(&own, work->subject);
}

void work_opencl(const struct work *work)
{
    struct work own = *work;
    struct texts names = {0};
    size_t count = 0;
    xlr_plugin *platform = xlr_registry_find(work->registry, "opencl");
    send_begin("devices");
    xlr_error *error = xlr_device_count(platform, &count);
    for (size_t i = 0; i < count; i++) {
        xlr_device *device = NULL;
        xlr_error_free(xlr_device_open(platform, i, &device));
        const xlr_device_info *info = xlr_device_get_info(device);
        if (info && info->type == XLR_DEVICE_GPU && info->vendor_id == 0x1002)
            texts_add(&names, format("opencl:%zu", i));
    }
    send_result(error, NULL);
    EACH (name, names) {
        send_begin(*name);
        prove_product(&own, *name);
    }
}

void work_gemm(const struct work *work)
{
    prove(work, &GEMM_PROOF, &(struct bench){0});
}

void work_conv_on_main_stack(const struct work *work)
{
    struct bench bench = {0};
    if (!prove(work, &CONV_PROOF, &bench))
        return;
    prove(work, &TUNED_CONV_PROOF, &bench);
    prove(work, prove(work, &DROPOUT_PROOF, &bench) ? &LSTM_PROOF : &PLAIN_LSTM_PROOF, &bench);
}

static void *conv_thread(void *work)
{
    work_conv_on_main_stack(work);
    return NULL;
}

/* The main thread only waits, so the pool still has one user. */
void work_conv(const struct work *work)
{
    /* A large frame would step over the usual guard of one page, and corrupt memory instead of crashing. */
    enum {
        XLA_STACK_BYTES = 512 << 10,
        GUARD_BYTES = 16 << 20
    };
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, XLA_STACK_BYTES);
    pthread_attr_setguardsize(&attributes, GUARD_BYTES);
    const int error = pthread_create(&thread, &attributes, conv_thread, (void *)work);
    if (!error) {
        pthread_join(thread, NULL);
        return;
    }
    send_begin(CONV_PROOF.name);
    send_failure(XLR_OUT_OF_MEMORY, "no thread could be started: %s", strerror(error));
}

void work_conv_on_all(const struct work *work)
{
    struct texts ordinals = text_split(work->subject, ',');
    EACH (ordinal, ordinals) {
        struct proof proof = CONV_PROOF;
        proof.name = *ordinal;
        if (!prove(&(struct work){work->registry, *ordinal}, &proof, &(struct bench){0}))
            return;
    }
}
