/* The probes that compute with HIP, rocBLAS and MIOpen, in a child for each GPU. */
#include "doctor/probe/probes.h"

/* A process starts up every GPU that it can see, which for 64 children on 64 partitions takes minutes. So
 * each child is shown its own GPU alone, provided that HIP has numbered them just as predicted. */
static struct order *order_on_gpu(struct orders *orders, const struct request *request, const char *verb,
                                  const struct gpu *gpu)
{
    const struct facts *facts = request->facts;
    struct order *order =
        order_rocm_job(orders, facts, verb, format("%zu@%s", gpu->ordinal, text_or(gpu->hip_pci, "")));
    if (facts->numbered_as_predicted && !facts->hip_mask.value && facts_visible(facts) > 1)
        texts_add(&order->variables, format("ROCR_VISIBLE_DEVICES=%zu", gpu->rocr_position));
    return order;
}

static void gather_kernels(const struct request *request)
{
    struct orders orders = {0};
    EACH (gpu, request->gpus)
        (*gpu)->kernels = job_began(request->facts->hip_devices, "copy")
                              ? request->facts->hip_devices
                              : order_on_gpu(&orders, request, "kernels", *gpu)->job;
    jobs_run(orders, request->deadline);

    /* If a copy that hung works without the DMA engines, they are the cause. */
    struct orders again = {0};
    EACH (gpu, request->gpus) {
        const struct task *copy = job_task((*gpu)->kernels, "copy");
        if (copy->outcome != TASK_HUNG || !text_is(copy->step, "hipMemcpy"))
            continue;
        struct order *order = order_on_gpu(&again, request, "kernels", *gpu);
        texts_add(&order->variables, "HSA_ENABLE_SDMA=0");
        (*gpu)->without_sdma = order->job;
    }
    jobs_run(again, probe_deadline(request->run_deadline, 20));
}

static void gather_gemm(const struct request *request)
{
    struct orders orders = {0};
    EACH (gpu, request->gpus) {
        struct order *order = order_on_gpu(&orders, request, "gemm", *gpu);
        order->patience = LIBRARY_PATIENCE;
        (*gpu)->gemm = order->job;
    }
    jobs_run(orders, request->deadline);
}

static void gather_conv(const struct request *request)
{
    struct orders orders = {0};
    EACH (gpu, request->gpus) {
        struct order *order = order_on_gpu(&orders, request, "conv", *gpu);
        order->patience = LIBRARY_PATIENCE;
        (*gpu)->conv = order->job;
    }
    jobs_run(orders, request->deadline);

    /* That ran on a stack as small as XLA's. If it works on a large one, the stack is the cause. */
    struct orders again = {0};
    EACH (gpu, request->gpus) {
        if (job_task((*gpu)->conv, "conv")->outcome != TASK_CRASHED &&
            job_task((*gpu)->conv, "conv_tuned")->outcome != TASK_CRASHED)
            continue;
        struct order *order = order_on_gpu(&again, request, "conv-on-main-stack", *gpu);
        order->patience = LIBRARY_PATIENCE;
        (*gpu)->small_stack_crash = (*gpu)->conv;
        (*gpu)->conv = order->job;
    }
    jobs_run(again, probe_deadline(request->run_deadline, 60));
}

const struct probe PROBE_KERNELS = {"running kernels", {0, 70, 25}, gather_kernels};
const struct probe PROBE_GEMM = {"multiplying matrices with rocBLAS", {0, 0, 45}, gather_gemm};
const struct probe PROBE_CONV = {"compiling and running convolutions with MIOpen", {0, 0, 75}, gather_conv};
