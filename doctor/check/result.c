#include "doctor/check/judges.h"

#include <string.h>

const char *status_name(enum status status)
{
    static const char *const names[] = {"pass", "warn", "fail", "skip", "error"};
    return names[status];
}

static void conclude(struct result *result, enum status status, const char *cause, const char *summary)
{
    result->status = status;
    result->summary = summary;
    if (!cause)
        return;
    size_t length = strcspn(cause, "/");
    result->cause = cause_find(text_copy(cause, length));
    result->variant = cause[length] ? cause + length + 1 : NULL;
    if (!result->cause) {
        result->status = STATUS_ERROR;
        result->summary = format("%s (the doctor has no cause %s)", summary, cause);
    }
}

#define CONCLUDE(status, cause)                              \
    va_list args;                                            \
    va_start(args, summary);                                 \
    conclude(result, status, cause, vformat(summary, args)); \
    va_end(args)

void pass(struct result *result, const char *summary, ...)
{
    CONCLUDE(STATUS_PASS, NULL);
}

void skip(struct result *result, const char *summary, ...)
{
    CONCLUDE(STATUS_SKIP, NULL);
}

void broke(struct result *result, const char *summary, ...)
{
    CONCLUDE(STATUS_ERROR, NULL);
}

void warn(struct result *result, const char *cause, const char *summary, ...)
{
    CONCLUDE(STATUS_WARN, cause);
}

void fail(struct result *result, const char *cause, const char *summary, ...)
{
    CONCLUDE(STATUS_FAIL, cause);
}

void set_aside(struct result *result, const char *summary)
{
    result->cause = NULL;
    result->inconclusive = false;
    skip(result, "%s", summary);
}

void evidence(struct result *result, const char *line, ...)
{
    va_list args;
    va_start(args, line);
    texts_add(&result->evidence, vformat(line, args));
    va_end(args);
}

void fill_in(struct result *result, const char *name, const char *value)
{
    *APPEND(result->bindings) = (struct binding){name, value};
}

static const char *command_to_run_again(const struct settings *settings)
{
    return format("rocm-doctor%s%s%s",
                  settings->rocm ? format(" --rocm %s", text_shell_word(settings->rocm)) : "",
                  settings->no_gpu ? " --no-gpu" : "",
                  settings->level < LEVEL_FULL && !settings->sysroot
                      ? format(" --level %s", level_name(settings->level))
                      : "");
}

/* What fails on a processor's own GPU, beside a discrete one, is best cured by hiding that GPU. */
static void blame_integrated_gpu(struct result *result)
{
    if (result->status != STATUS_FAIL || !(result->check->flags & ON_EACH_GPU) || !result->gpu ||
        !result->gpu->integrated || !facts_peers(result->facts).count)
        return;
    suggest_best_gpus(result->facts, result);
    fail(result, "mixed-gpu-archs", "on the processor's own GPU (%s), %s", result->gpu->gfx, result->summary);
}

void judge(struct result *result)
{
    const struct facts *facts = result->facts;
    result->status = STATUS_ERROR;
    result->summary = "the check came to no conclusion";
    result->check->judge(facts, result);
    blame_integrated_gpu(result);
    if (!result->cause)
        return;
    fill_in(result, "kernel", facts->kernel);
    if (facts->rocm.hip) {
        fill_in(result, "prefix", facts->rocm.prefix);

        fill_in(result, "hip_folder", path_folder(facts->rocm.hip));
    }
    if (result->gpu) {
        fill_in(result, "gfx", result->gpu->gfx);
        fill_in(result, "pci", result->gpu->card ? result->gpu->card->pci : result->gpu->pci);
    }
    result->fix = cause_fix(result->cause, result->variant, facts->process.situation | facts->rocm.packaging,
                            result->bindings);
    if (!result->fix.verify)
        result->fix.verify = command_to_run_again(&facts->settings);
}
