/* Did the kernels, the matrix product and the convolutions give the right values? */
#include "doctor/check/judges.h"

#include <string.h>

/* Gives whether the proof passed. */
static bool judge_proof(const struct task *task, const char *what, struct result *result)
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

void judge_kernel(const struct facts *facts, struct result *result)
{
    (void)facts;
    const struct gpu *gpu = result->gpu;
    const char *name = result->check->id + strlen("kernel.");
    bool copy = text_is(name, "copy");
    judge_proof(job_task(gpu->kernels, name), copy ? "copying memory" : format("the %s kernel", name),
                result);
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
