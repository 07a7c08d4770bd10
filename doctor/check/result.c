#include "doctor/check/jax_set.h"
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

void fill_in_words(struct result *result, const char *name, struct texts words)
{
    struct texts quoted = {0};
    EACH (word, words)
        texts_add(&quoted, text_shell_word(*word));
    *APPEND(result->bindings) = (struct binding){name, texts_join(quoted, " "), true};
}

enum scope result_scope(const struct result *result)
{
    if (result->cause && result->whose != AS_ITS_CAUSE)
        return result->whose == THE_NODES ? SCOPE_NODE : SCOPE_ENVIRONMENT;
    /* A framework runs only after the GPU has proven itself, so its hangs and wrong values are not the
     * node's. */
    if (!result->cause || (result->check->flags & OWN_SCOPE) ||
        ((result->check->flags & ON_PYTHON) && result->cause->scope == SCOPE_NODE))
        return result->check->scope;
    return result->cause->scope;
}

static const char *command_to_run_again(const struct settings *settings)
{
    return format("rocm-doctor%s%s%s%s",
                  settings->python ? format(" --python %s", text_shell_word(settings->python)) : "",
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
    result->status = STATUS_ERROR;
    result->summary = "the check came to no conclusion";
    result->check->judge(result->facts, result);
    blame_integrated_gpu(result);
    if (result->cause)
        work_out_fix(result);
}

/* uv makes environments without a pip. */
static struct texts pip_command(const struct python *python)
{
    const char *interpreter = text_or(python->interpreter, "python");
    const bool uv = text_is(python->kind, "uv");
    struct texts words = {0};
    texts_add(&words, uv ? "env" : interpreter);
    if (uv)
        texts_add(&words, format("UV_PYTHON=%s", interpreter));
    texts_add(&words, uv ? "uv" : "-m");
    texts_add(&words, "pip");
    return words;
}

void work_out_fix(struct result *result)
{
    const struct facts *facts = result->facts;
    fill_in(result, "python", text_or(facts->python.interpreter, "python"));
    fill_in_words(result, "pip", pip_command(&facts->python));
    suggest_jax_wheels(facts, result);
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
