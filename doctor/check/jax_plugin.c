/* Do JAX's native files load, as its interpreter would load them, and has its compiler the tools it needs? */
#include "doctor/check/frameworks.h"

const struct task *task_of(const struct job *job, const char *name)
{
    static const struct task not_run = {.outcome = TASK_NOT_REACHED};
    return job ? job_task(job, name) : &not_run;
}

bool task_says(const struct task *task, const char *key)
{
    return json_is_true(json_object_get(task->data, key));
}

bool framework_went_wrong(const struct task *task, const char *what, struct result *result)
{
    const bool wrong = task_went_wrong(task, what, result);
    result->inconclusive |= task->outcome == TASK_NOT_REACHED;
    return wrong;
}

const struct library *jax_file(const struct facts *facts, const char *name)
{
    EACH (file, facts->jax.files)
        if (text_is(file->name, name))
            return file;
    return NULL;
}

/* Without the loader's word, only a library that is nowhere counts: a .pth file or LD_PRELOAD may bring the
 * rest. */
const char *jax_file_trouble(const struct facts *facts, const struct library *file)
{
    const struct task *task = task_of(facts->jax.load, file->path);
    if (task->outcome == TASK_RETURNED)
        return json_get_text(task->data, "refusal");
    EACH (dependency, file->closure.files)
        if (dependency->damage)
            return format("%s: %s", dependency->path, dependency->damage);
    EACH (gap, file->closure.gaps)
        if (!facts->jax.load && !facts->jax.preloads && !gap->off_path && !gap->version)
            return format("%s is not found", gap->library);
    return NULL;
}

/* Without these JAX falls back to the CPU, or cannot do linear algebra. */
static bool is_essential(const struct library *file)
{
    return !texts_have(text_words("_rnn.so _prng.so _sparse.so _triton.so _hybrid.so"), file->name);
}

/* One account for all the files, since they mostly lack the same. */
static void explain_files(const struct facts *facts, const struct library *first, struct result *result)
{
    struct library all = *first;
    all.closure.gaps = (struct gaps){0};
    all.name = text_is(first->path, facts->jax.xla) ? "JAX's ROCm backend" : format("JAX's %s", first->name);
    for (size_t i = facts->jax.files.count; i-- > 0;) {
        const struct library *file = &facts->jax.files.items[i];
        if (!jax_file_trouble(facts, file) || is_essential(file) != is_essential(first))
            continue;
        EACH (gap, file->closure.gaps) {
            bool known = false;
            EACH (other, all.closure.gaps)
                known |= text_is(other->library, gap->library) && !other->version == !gap->version;
            if (!known)
                *APPEND(all.closure.gaps) = *gap;
        }
    }
    explain_refusal(facts, &all, jax_file_trouble(facts, first), result);
    if (result->cause == cause_find("library-broken"))
        result->variant = "wheel";
}

/* Gives whether a crash, a hang or the deadline has concluded it. */
static bool loading_broke_off(const struct facts *facts, struct result *result)
{
    const struct jax *jax = &facts->jax;
    if (!jax->load)
        return false;
    if (job_task(jax->load, "start")->outcome != TASK_RETURNED)
        return framework_went_wrong(job_task(jax->load, "start"), "importing jaxlib", result);
    EACH (file, jax->files)
        if (!task_succeeded(job_task(jax->load, file->path)))
            return !jax_file_trouble(facts, file) &&
                   framework_went_wrong(job_task(jax->load, file->path),
                                        format("loading JAX's %s", file->name), result);
    return false;
}

static const struct package *installed_plugin(const struct facts *facts)
{
    return jax_set_of(facts->python.packages).plugin;
}

void judge_jax_plugin(const struct facts *facts, struct result *result)
{
    const struct jax *jax = &facts->jax;
    const struct library *worst = NULL;
    EACH (file, jax->files) {
        const char *trouble = jax_file_trouble(facts, file);
        evidence(result, "%s: %s", file->path, text_or(trouble, jax->load ? "loads" : "lacks no library"));
        /* The RNN module has a check of its own. */
        if (trouble && !text_is(file->name, "_rnn.so") && (!worst || is_essential(file)))
            worst = file;
    }
    if (loading_broke_off(facts, result))
        return;
    if (worst)
        explain_files(facts, worst, result);
    if (worst && is_essential(worst))
        return;
    if (!jax->xla && !jax->built_in) {
        fail(result, "library-broken/wheel",
             "%s is installed, but its xla_rocm_plugin.so is gone, which JAX passes over in silence",
             package_label(xla_package(facts)));
    } else if (installed_plugin(facts) && !jax_file(facts, "_solver.so")) {
        fail(result, "library-broken/wheel",
             "%s is installed, but its modules are gone, which JAX passes over in silence",
             package_label(installed_plugin(facts)));
    } else if (worst && worst->closure.gaps.count) {
        result->status = STATUS_WARN;
    } else if (worst) {
        /* Some published wheels were linked so, and nothing that the user does will change it. */
        set_aside(result, "");
        pass(result, "its ROCm backend loads; %s, which few programs use, does not", worst->name);
    } else if (jax->load) {
        pass(result, "its ROCm backend loads, with %s",
             text_count(jax->files.count - (jax->xla != NULL), "extension module"));
    } else if (facts->settings.level == LEVEL_FULL) {
        skip(result, "%s has no interpreter that can be run", facts->python.prefix);
        result->inconclusive = true;
    } else {
        pass(result, "its ROCm backend lacks no library; --level full loads it");
    }
}

void judge_jax_import(const struct facts *facts, struct result *result)
{
    const struct task *task = task_of(facts->jax.load, "import");
    if (!framework_went_wrong(task, "`import jax`", result))
        pass(result, "`import jax` works");
    else if (result->cause == cause_find("vendor-call-failed"))
        fail(result, "framework-import-failed", "%s", result->summary);
}

/* Gives whether the tool is missing. What has run outranks where it seems to be. */
static bool report_tool(const struct facts *facts, const struct tool *tool, const char *cause,
                        const char *name, struct result *result)
{
    const struct task *compute = task_of(facts->jax.run, "compute");
    const char *said = text_or(cause_from_output(compute->message), cause_from_output(compute->output));
    if (tool->needed)
        evidence(result, "%s: %s%s", name, tool->path, tool->found ? "" : " is not there");
    if (task_succeeded(compute) || (!text_is(said, cause) && (said || !tool->needed || tool->found)))
        return false;
    fill_in(result, "folder", tool->elsewhere);
    fail(result, tool->elsewhere ? format("%s/elsewhere", cause) : cause,
         "XLA cannot compile: it looks for %s at %s%s", name, tool->path,
         tool->variable ? format(", as %s says", tool->variable) : "");
    return true;
}

void judge_jax_toolchain(const struct facts *facts, struct result *result)
{
    const struct jax *jax = &facts->jax;
    if (report_tool(facts, &jax->linker, "xla-lld-not-found", "its linker", result) ||
        report_tool(facts, &jax->bitcode, "xla-bitcode-not-found", "the device libraries' bitcode", result))
        return;
    if (task_succeeded(task_of(jax->run, "compute")))
        pass(result, "XLA compiled and linked a kernel that calls the device libraries");
    else
        pass(result, "XLA has its linker and bitcode inside, or they are where it looks");
}
