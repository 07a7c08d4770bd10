/* Do ROCm's libraries hold code for the GPU? */
#include "doctor/check/judges.h"
#include "doctor/data/overrides.h"

struct lack {
    const char *cause; /* NULL if nothing is lacking */
    const char *summary;
};

const char *gpu_target(const struct gpu *gpu)
{
    return text_or(gpu->hip_target, text_or(gpu_disguise(gpu), text_or(gpu->gfx, "an unknown target")));
}

/* `cause` stands unless the features, or an override that is there or could be, say more. */
static struct lack find_lack(struct units units, const char *what, const char *cause, struct result *result)
{
    const struct gpu *gpu = result->gpu;
    const char *target = gpu_target(gpu);
    enum match match = units_match(units, target, NULL);
    evidence(result, "%s: %s", what, text_or(texts_join(units_targets(units), " "), "no target"));
    if (match == MATCH_RUNS)
        return (struct lack){0};
    if (match == MATCH_BUT_FEATURES) {
        bool xnack = units_match(units,
                                 format("%s%s", gfx_processor(target),
                                        text_has(target, "xnack+") ? ":xnack+" : ":xnack-"),
                                 NULL) != MATCH_RUNS;
        fill_in(result, "value", text_has(target, "xnack+") ? "0" : "1");
        return (struct lack){xnack ? "xnack-mismatch" : "xnack-mismatch/sramecc",
                             format("the GPU is %s, and %s is built for other settings", target, what)};
    }
    const char *nothing = format("%s has no code for %s", what, gfx_processor(target));
    if (gpu_disguise(gpu) && gpu->gfx && units_match(units, gpu->gfx, NULL) == MATCH_RUNS) {
        fill_in(result, "variable", gpu->override_variable);
        return (struct lack){
            "gfx-override-wrong",
            format("%s, which the override asks for, but has some for the real %s", nothing, gpu->gfx)};
    }
    struct override_advice advice = advise_override(gpu->gfx, units);
    fill_in(result, "value", advice.value);
    return (struct lack){advice.advisable ? "gfx-override-needed" : cause,
                         format("%s. %s", nothing, advice.sentence)};
}

static const char *own_code_cause(const struct code_file *code, struct result *result)
{
    fill_in(result, "variable", code->kpack_variable);
    if (!code->kpack.name)
        return "arch-not-compiled-in";
    if (code->archives.count)
        evidence(result, "its kpack archives were looked for at %s", texts_join(code->archives, ", "));
    return code->kpack_variable ? "kpack-missing-or-shadowed/variable" : "kpack-missing-or-shadowed";
}

/* Concludes unless something is lacking, which the caller then weighs. `cause` is for Tensile's files. */
static struct lack judge_code(const struct library *library, const char *cause, struct result *result)
{
    struct lack lack = {0};
    const struct code_file *code = &library->code;
    fill_in(result, "library", library->path);
    if (code->error) {
        evidence(result, "%s: %s", library->path, code->error);
        if (code->kpack.name)
            return (struct lack){"kpack-missing-or-shadowed",
                                 format("%s's device code cannot be read: %s", library->name, code->error)};
    } else if (code->units.count) {
        lack = find_lack(code->units, library->name, own_code_cause(code, result), result);
    }
    if (!lack.cause && library->kernel_folder) {
        fill_in(result, "folder_variable", library->folder_variable);
        lack = find_lack(library->kernel_files, library->kernel_folder,
                         library->folder_variable ? format("%s/variable", cause) : cause, result);
    }
    if ((code->error || !code->units.count) && !library->kernel_folder)
        skip(result, "no device code of %s's could be found to compare", library->name);
    else
        pass(result, "%s has code for %s", library->name, gpu_target(result->gpu));
    return lack;
}

/* It fails only where the matrix product has failed too, and is then the reason. */
void judge_blas_code(const struct facts *facts, struct result *result)
{
    struct lack lack = judge_code(&facts->libraries[LIB_ROCBLAS], "rocblas-tensile-missing", result);
    const struct task *gemm = job_task(result->gpu->gemm, "gemm");
    if (!lack.cause && !facts->libraries[LIB_ROCBLAS].kernel_folder && !task_succeeded(gemm))
        skip(result, "rocBLAS's folder of Tensile files was not found");
    if (!lack.cause)
        return;
    bool failed = task_went_wrong(gemm, "rocBLAS's matrix product", result) && result->status == STATUS_FAIL;
    evidence(result, "%s",
             task_succeeded(gemm) ? "the matrix product ran all the same, but other routines may not"
                                  : result->summary);
    result->inconclusive = false;
    (failed ? fail : warn)(result, lack.cause, "%s", lack.summary);
}

/* A gap that will not be felt is noted, with its cause, as a skip. */
static void weigh(struct lack lack, bool felt, const char *why_not, struct result *result)
{
    if (!lack.cause)
        return;
    warn(result, lack.cause, "%s", lack.summary);
    if (!felt)
        skip(result, "%s. %s", lack.summary, why_not);
}

void judge_blaslt_code(const struct facts *facts, struct result *result)
{
    struct lack lack = judge_code(&facts->libraries[LIB_HIPBLASLT], "hipblaslt-arch", result);
    /* PyTorch's list, in aten/src/ATen/Context.cpp: from gfx90a on, without RDNA 1 and 2. */
    struct version gfx = gfx_version(gfx_processor(gpu_target(result->gpu)));
    bool used =
        version_within(gfx, "9.0.10") || version_within(gfx, "9.4-9.9") || version_within(gfx, "11-63");
    if (text_is(lack.cause, "arch-not-compiled-in") || text_is(lack.cause, "gfx-override-needed"))
        lack.cause = "hipblaslt-arch";
    weigh(lack, used, "Frameworks do not use hipBLASLt on this GPU", result);
}

bool rccl_is_needed(const struct facts *facts)
{
    return facts->settings.no_gpu || facts_peers(facts).count > 1;
}

void judge_rccl_code(const struct facts *facts, struct result *result)
{
    weigh(judge_code(&facts->libraries[LIB_RCCL], NULL, result),
          rccl_is_needed(facts) && !result->gpu->integrated, "Only programs on several GPUs use RCCL",
          result);
}

/* Most of JAX's kernels are compiled at run time, so it is a failure only where JAX has failed too. */
void judge_jax_code(const struct facts *facts, struct result *result)
{
    struct lack lack = {0};
    bool any = false;
    for (size_t i = facts->jax.files.count; i-- > 0 && !lack.cause;) {
        const struct library *file = &facts->jax.files.items[i];
        any |= file->code.units.count > 0;
        if (file->code.units.count && !file->code.kpack.name)
            lack = find_lack(file->code.units, format("JAX's %s", file->name), "arch-not-compiled-in/wheel",
                             result);
    }
    bool felt = false;
    for (size_t i = 0; facts->jax.run && i < facts->jax.run->tasks.count; i++) {
        const struct task *task = &facts->jax.run->tasks.items[i];
        felt |= !task_succeeded(task) && task->outcome != TASK_OUT_OF_TIME && !text_is(task->name, "lstm");
    }
    if (lack.cause)
        weigh(lack, !(result->gpu->integrated && facts_peers(facts).count), "JAX has a better GPU", result);
    else if (any)
        pass(result, "JAX's files have code for %s", gpu_target(result->gpu));
    else
        skip(result, "no device code was found in JAX's files");
    if (result->status == STATUS_WARN && felt)
        result->status = STATUS_FAIL;
}
