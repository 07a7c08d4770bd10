/* Did the kernels, the matrix product and the convolutions give the right values? */
#include "doctor/check/judges.h"

#include <string.h>

bool judge_proof(const struct task *task, const char *what, struct result *result)
{
    if (task_went_wrong(task, what, result))
        return false;
    if (task->tally.compared == 0) {
        broke(result, "%s compared no values", what);
        return false;
    }
    const char *code = json_get_text(task->data, "code_object");
    if (code)
        evidence(result, "code for %s", code);
    pass(result, "%s: all %zu values match the host's", what, task->tally.compared);
    return true;
}

static bool works_on_a_twin(const struct facts *facts, const struct gpu *gpu, const char *name)
{
    EACH (other, facts->gpus)
        if (other != gpu && other->kernels && text_is(other->gfx, gpu->gfx) &&
            task_succeeded(job_task(other->kernels, name)))
            return true;
    return false;
}

void judge_kernel(const struct facts *facts, struct result *result)
{
    const struct gpu *gpu = result->gpu;
    const char *name = result->check->id + strlen("kernel.");
    bool copy = text_is(name, "copy");
    judge_proof(job_task(gpu->kernels, name), copy ? "copying memory" : format("the %s kernel", name),
                result);
    const bool vague =
        result->cause == cause_find("vendor-call-failed") || result->cause == cause_find("probe-crashed");
    if (vague && works_on_a_twin(facts, gpu, name)) {
        evidence(result, "the same software works on a GPU of the same kind");
        result->whose = THE_NODES;
    }
    if (copy && gpu->without_sdma && task_succeeded(job_task(gpu->without_sdma, name)))
        fail(result, "sdma-hang", "%s; it works with HSA_ENABLE_SDMA=0", result->summary);
}

void judge_gemm(const struct facts *facts, struct result *result)
{
    (void)facts;
    judge_proof(job_task(result->gpu->gemm, "gemm"), "rocBLAS's matrix product", result);
}

void judge_conv(const struct facts *facts, struct result *result)
{
    (void)facts;
    judge_proof(job_task(result->gpu->conv, "conv"), "MIOpen's convolution", result);
}

void judge_tuned_conv(const struct facts *facts, struct result *result)
{
    (void)facts;
    const struct task *task = job_task(result->gpu->conv, "conv_tuned");
    /* MIOpen has just computed a convolution, so this is a gap in what it can do, which it reports as an
     * error. */
    if (!judge_proof(task, "MIOpen's plain 3 x 3 convolution", result) && task->outcome == TASK_RETURNED &&
        result->cause == cause_find("miopen-kernels-stripped"))
        warn(
            result, result->cause->id,
            "plain 3 x 3 convolutions fail: this MIOpen lacks the assembly kernels that it chooses for them");
}

void judge_dropout(const struct facts *facts, struct result *result)
{
    (void)facts;
    const struct task *task = job_task(result->gpu->conv, "dropout");
    /* Convolutions work, so headers that are missing here cost only dropout. */
    if (!judge_proof(task, "MIOpen's dropout", result) && task->outcome == TASK_RETURNED &&
        result->cause == cause_find("miopen-jit-headers"))
        warn(result, result->cause->id,
             "dropout fails, and with it JAX's LSTM: MIOpen cannot compile it without its headers");
}

/* Few programs use it, so an error that MIOpen reports only warns. */
void judge_rnn(const struct facts *facts, struct result *result)
{
    (void)facts;
    const struct task *task = job_task(result->gpu->conv, "rnn");
    const bool dropout = task_succeeded(job_task(result->gpu->conv, "dropout"));
    if (!judge_proof(task, dropout ? "MIOpen's LSTM" : "MIOpen's LSTM, without dropout", result) &&
        result->status == STATUS_FAIL && task->outcome == TASK_RETURNED && task->code != XLR_OK)
        result->status = STATUS_WARN;
}

void judge_small_stack(const struct facts *facts, struct result *result)
{
    (void)facts;
    const struct job *crashed = result->gpu->small_stack_crash;
    const char *name = crashed && task_succeeded(job_task(crashed, "conv")) ? "conv_tuned" : "conv";
    if (!crashed) {
        pass(result, "the convolution ran on a stack of 512 KB");
    } else if (job_task(result->gpu->conv, name)->outcome != TASK_RETURNED) {
        skip(result, "MIOpen crashes on a large stack too");
    } else {
        task_went_wrong(job_task(crashed, name),
                        "on a stack of 512 KB, as XLA's threads have, the convolution", result);
        fail(result, "miopen-stack-overflow", "%s", result->summary);
    }
}

void judge_conv_on_all(const struct facts *facts, struct result *result)
{
    if (!facts->conv_on_all) {
        skip(result, "it takes two discrete GPUs");
        return;
    }
    struct peers peers = facts_peers(facts);
    EACH (gpu, peers) {
        const char *what =
            format("in one process with the other GPUs, MIOpen's convolution on %s", gpu_label(*gpu));
        if (judge_proof(job_task(facts->conv_on_all, format("%zu", (*gpu)->ordinal)), what, result))
            continue;
        if (result->cause == cause_find("vendor-call-failed"))
            fail(result, "miopen-multi-gpu-invoker", "%s", result->summary);
        return;
    }
    pass(result, "one process ran MIOpen on %zu GPUs", peers.count);
}
