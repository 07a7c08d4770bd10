/* What every check of vendor code concludes when its task did not simply succeed. */
#include "doctor/check/judges.h"

#include <string.h>

enum {
    MOST_LINES = 40,
    LONGEST_LINE = 400
};

static void quote_output(const struct task *task, struct result *result)
{
    struct texts printed = text_split(task->output, '\n');
    struct texts lines = {0};
    EACH (line, printed)
        if (*text_trim(*line))
            texts_add_once(&lines, format("%.*s", LONGEST_LINE, *line));
    for (size_t i = 0; i < lines.count; i++)
        if (i < MOST_LINES / 2 || i + (MOST_LINES / 2) >= lines.count)
            evidence(result, "output: %s", lines.items[i]);
}

static void error_returned(const struct task *task, const char *what, struct result *result)
{
    const char *message = text_or(task->message, "an error");
    if (task->code == XLR_NO_CODE) {
        result->inconclusive = true;
        result->cause = cause_find("no-kernel-for-target");
        skip(result, "%s", message);
        return;
    }
    if (json_is_true(json_object_get(task->data, "gone"))) {
        fail(result, "driver-error",
             "a GPU vanished before %s: HIP's list of them has changed during this run", what);
        return;
    }
    if (task->code == XLR_UNIMPLEMENTED) {
        skip(result, "%s", message);
        return;
    }
    const char *cause = task->code == XLR_OUT_OF_MEMORY ? "false-out-of-memory" : "vendor-call-failed";
    fail(result, text_or(cause_from_output(task->output), text_or(cause_from_output(message), cause)),
         "%s failed: %s", what, message);
}

static void wrong_values(const struct task *task, const char *what, struct result *result)
{
    const struct tally *tally = &task->tally;
    evidence(result, "value %zu is %.17g, and should be %.17g (seed %ld)", tally->first_wrong, tally->got,
             tally->expected, (long)json_get_number(task->data, "seed"));
    fail(result, "wrong-result", "%s gave %zu wrong values of %zu", what, tally->wrong, tally->compared);
}

/* An override that a GPU cannot bear, and a mixture of two ROCms, show as a crash, a hang, an error or wrong
 * values. They are to blame rather than the machine, unless something more specific is known. */
static void blame_surroundings(struct result *result)
{
    const struct gpu *gpu = result->gpu;
    const struct shadow *shadow = &result->facts->shadow;
    const char *cause = result->cause ? result->cause->id : NULL;
    bool vague = texts_have(text_words("probe-crashed probe-timeout vendor-call-failed wrong-result"), cause);
    if (vague && gpu && gpu_disguise(gpu)) {
        fill_in(result, "variable", gpu->override_variable);
        fail(result, "gfx-override-wrong", "%s, while %s=%s", result->summary, gpu->override_variable,
             gpu->override);
    } else if ((vague || text_is(cause, "false-out-of-memory")) && shadow->own) {
        fail(result, mixture_cause(shadow->loaded, result), "%s, with HIP on %s", result->summary,
             shadow->loaded);
    }
}

/* The text before the first `mark`, back to one of the `openers`; or NULL. */
static const char *word_before(const char *text, const char *mark, const char *openers)
{
    const char *end = text ? strstr(text, mark) : NULL;
    const char *start = end;
    while (start && start > text && !strchr(openers, start[-1]))
        start--;
    return start != end ? text_copy(start, (size_t)(end - start)) : NULL;
}

/* What MIOpen's compiler missed, and for /usr/bin/clang++-21 the package clang-21. */
static void name_what_is_missing(const char *output, struct result *result)
{
    const char *compiler = word_before(output, ": not found", " \n");
    const char *clang = compiler ? strstr(compiler, "clang++") : NULL;
    fill_in(result, "header", word_before(output, "' file not found", "'"));
    fill_in(result, "compiler", compiler);
    /* The one name that a library complains of in its output is HIP's. */
    const char *hip = result->facts->rocm.hip;
    if (hip && text_is(cause_from_output(output), "unversioned-so-missing")) {
        fill_in(result, "target", hip);
        fill_in(result, "link", format("%s/libamdhip64.so", path_folder(hip)));
    }
    fill_in(result, "package", format("clang%s", clang ? clang + strlen("clang++") : ""));
}

bool task_went_wrong(const struct task *task, const char *what, struct result *result)
{
    const char *where = task->step ? format(" in %s", task->step) : "";
    result->seconds = task->seconds;
    switch (task->outcome) {
    case TASK_CRASHED:
        fail(result, text_or(cause_from_output(task->output), "probe-crashed"), "%s crashed%s (%s)", what,
             where, task->message);
        break;
    case TASK_HUNG:
        fail(result, "probe-timeout", "%s hung%s: no answer for %s", what, where, task->message);
        /* Loading waits for a file system, which a whole cluster may be asking at once, and not for a GPU. */
        result->whose = text_starts(task->step, "dlopen") ? NOT_THE_NODES : AS_ITS_CAUSE;
        break;
    case TASK_OUT_OF_TIME:
        result->inconclusive = true;
        skip(result, "time ran out %s%s%s; allow more with --timeout", task->step ? "for " : "before ", what,
             where);
        break;
    case TASK_NOT_REACHED:
        skip(result, "not run: its process ended in an earlier step");
        break;
    case TASK_NO_CHILD:
        broke(result, "the doctor could not start a process for %s: %s", what, task->message);
        break;
    case TASK_RETURNED:
        if (task->code != XLR_OK)
            error_returned(task, what, result);
        else if (task->tally.wrong)
            wrong_values(task, what, result);
    }
    blame_surroundings(result);
    name_what_is_missing(task->output, result);
    quote_output(task, result);
    return !task_succeeded(task);
}
