/* Does XLA take the GPU, and does its DNN plugin work? The doctor's own PJRT client asks, where there is a
 * plugin. What the user's Python did outranks it. */
#include "doctor/check/frameworks.h"
#include "doctor/data/overrides.h"

#include <string.h>

void refuse_target(const char *gfx, const char *xla, struct texts accepted, struct result *result)
{
    const char *releases = jax_releases_accepting(gfx);
    const struct override_advice advice = advise_override(gfx, (struct units){&accepted, 1});
    const char *cause = advice.advisable ? "xla-arch-allowlist/override" : "xla-arch-allowlist/none";
    evidence(result, "it accepts %s", texts_join(accepted, ", "));
    fill_in(result, "gfx", gfx);
    fill_in(result, "releases", releases);
    fill_in(result, "value", advice.value);
    fail(result, releases ? "xla-arch-allowlist" : cause, "the XLA in %s does not accept %s%s", xla, gfx,
         releases ? format(" (JAX %s do)", releases) : "");
    result->hopeless = !releases && !advice.advisable && products_of_gfx(gfx).count;
}

static const char *xla_name(const struct facts *facts)
{
    return xla_package(facts) ? package_label(xla_package(facts)) : facts->jax.xla;
}

/* As XLA printed them when it refused a GPU; else as its file has them; else as the table does. */
static struct texts accepted_targets(const struct facts *facts, const char *output)
{
    const char *list = output ? strstr(output, "supported AMDGPU versions are") : NULL;
    struct texts printed = {0};
    const struct texts words = text_words(list ? text_copy(list, strcspn(list, "\n")) : NULL);
    EACH (word, words)
        if (text_starts(*word, "gfx"))
            texts_add(&printed, text_copy(*word, strcspn(*word, ",.")));
    if (printed.count || facts->jax.accepted.count || !xla_package(facts))
        return printed.count ? printed : facts->jax.accepted;
    return jax_accepted_targets(version_parse(xla_package(facts)->version, NULL));
}

/* The first visible GPU that is not among them, or NULL. */
static const struct gpu *first_refused(const struct facts *facts, struct texts accepted, size_t *count)
{
    const struct gpu *first = NULL;
    EACH (gpu, facts->gpus)
        if (gpu->visible && gpu->gfx && accepted.count &&
            !texts_have(accepted, gfx_processor(gpu_target(gpu)))) {
            first = first ? first : gpu;
            ++*count;
        }
    return first;
}

static bool python_has_gpu(const struct facts *facts)
{
    return task_says(task_of(facts->jax.run, "devices"), "on_gpu");
}

static bool client_has_gpu(const struct facts *facts)
{
    const struct task *task = task_of(facts->jax.pjrt, "client");
    return task_succeeded(task) && json_get_number(task->data, "count") &&
           text_is(text_lower(json_get_text(task->data, "platform")), "rocm");
}

/* Gives whether XLA has said that it refuses the GPU. */
static bool said_refusal(const struct facts *facts, const struct task *task, struct result *result)
{
    size_t count = 0;
    const struct texts accepted = accepted_targets(facts, task->output);
    const struct gpu *gpu = first_refused(facts, accepted, &count);
    const char *said = format("%s %s %s", text_or(task->output, ""), text_or(task->message, ""),
                              text_or(json_get_text(task->data, "reason"), ""));
    if (!gpu ||
        !(text_has(said, "unsupported AMDGPU version") || text_has(said, "no supported devices found")))
        return false;
    refuse_target(gfx_processor(gpu_target(gpu)), xla_name(facts), accepted, result);
    return true;
}

static void judge_built_in_client(const struct facts *facts, struct result *result)
{
    const struct task *task = task_of(facts->jax.run, "devices");
    if (!task_succeeded(task_of(facts->jax.load, "import"))) {
        skip(result, "not run: JAX cannot be imported");
        return;
    }
    const bool wrong = framework_went_wrong(task, "`jax.devices()`", result);
    if (python_has_gpu(facts))
        pass(result, "XLA takes %s", text_count(json_get_texts(task->data, "devices").count, "GPU"));
    else if (!said_refusal(facts, task, result) && !wrong)
        skip(result, "XLA gives no reason of its own for leaving the GPU out");
}

void judge_jax_client(const struct facts *facts, struct result *result)
{
    const struct task *load = task_of(facts->jax.pjrt, "load");
    const struct task *client = task_succeeded(load) ? task_of(facts->jax.pjrt, "client") : load;
    if (facts->jax.built_in) {
        judge_built_in_client(facts, result);
        return;
    }
    const bool wrong = framework_went_wrong(client, "creating a PJRT client", result);
    const char *api = json_get_text(load->data, "api");
    const struct task *matmul = task_of(facts->jax.pjrt, "matmul");
    const struct task *conv = task_of(facts->jax.pjrt, "conv");
    if (task_succeeded(matmul) && task_succeeded(conv))
        evidence(result,
                 "it compiled and ran a matrix product and a convolution: all %zu values match the host's",
                 matmul->tally.compared + conv->tally.compared);
    if (client_has_gpu(facts)) {
        pass(result, "the plugin (PJRT %s) takes %s", api,
             text_count((size_t)json_get_number(client->data, "count"), "GPU"));
    } else if (python_has_gpu(facts)) {
        evidence(result, "without Python: %s", wrong ? result->summary : "it has no GPU");
        set_aside(result, "");
        pass(result, "the plugin takes the GPU, when JAX sets it up");
    } else if (!said_refusal(facts, client, result) && !wrong) {
        fail(result, "cpu-fallback", "the plugin (PJRT %s) offers the platform '%s', and no AMD GPU", api,
             text_or(json_get_text(client->data, "platform"), ""));
    }
}

void judge_jax_arch(const struct facts *facts, struct result *result)
{
    const struct texts accepted = accepted_targets(facts, NULL);
    const size_t taken = python_has_gpu(facts)
                             ? json_get_texts(task_of(facts->jax.run, "devices")->data, "devices").count
                             : (size_t)json_get_number(task_of(facts->jax.pjrt, "client")->data, "count");
    size_t refused = 0;
    const struct gpu *gpu = first_refused(facts, accepted, &refused);
    if (accepted.count)
        evidence(result, "the list is from %s", facts->jax.accepted.count ? facts->jax.xla : "the tables");
    if (taken >= facts_visible(facts) || (accepted.count && !gpu)) {
        pass(result, "the XLA in %s accepts %s", xla_name(facts),
             facts_visible(facts) > 1 ? "each GPU" : "this GPU");
    } else if (!gpu) {
        pass(result, "which targets the XLA in %s accepts is unknown", xla_name(facts));
    } else {
        refuse_target(gfx_processor(gpu_target(gpu)), xla_name(facts), accepted, result);
        if (!taken && refused == facts_visible(facts))
            return;
        warn(result, format("xla-arch-allowlist/%s", text_or(result->variant, "")), "JAX leaves %s out: %s",
             gpu_label(gpu), result->summary);
        /* Nobody misses a processor's own GPU beside a real one. */
        if (gpu->integrated && refused == 1) {
            set_aside(result, "");
            pass(result, "JAX leaves out the processor's own GPU (%s), and takes the rest", gpu->gfx);
        }
    }
}

void judge_jax_dnn(const struct facts *facts, struct result *result)
{
    const struct task *own = task_of(facts->jax.pjrt, "conv");
    const struct task *python = task_of(facts->jax.run, "conv");
    const bool from_python = !task_succeeded(own) && python->outcome != TASK_NOT_REACHED;
    const struct task *task = from_python ? python : own;
    const bool miopen = task_says(own, "miopen") || task_says(python, "miopen");
    const bool ran = task_succeeded(task) && task_says(task, "miopen");
    struct texts rungs = {0};
    /* A higher rung shows the lower ones. */
    const bool reached[] = {facts->jax.traits.has_miopen || miopen,
                            miopen || (facts->jax.traits.has_miopen && facts->libraries[LIB_MIOPEN].path),
                            miopen, ran};
    static const char *const names[] = {"linked", "loadable", "registered", "ran"};
    for (size_t i = 0; i < LENGTH(names); i++) {
        evidence(result, "%s: %s", names[i], reached[i] ? "yes" : "not shown");
        if (reached[i])
            texts_add(&rungs, names[i]);
    }
    const char *so_far = text_or(texts_join(rungs, ", "), "nothing shown");
    if (task->outcome == TASK_NOT_REACHED) {
        skip(result, "DNN plugin (%s): no convolution was tried", so_far);
    } else if (task_went_wrong(task, "XLA's convolution", result)) {
        result->summary = format("%s (DNN plugin: %s)", result->summary, so_far);
    } else if (ran) {
        pass(result, "DNN plugin %s: a convolution went through MIOpen, and all %zu values match the host's",
             so_far, task->tally.compared);
    } else {
        const bool flag = text_has(jax_variable(facts, "XLA_FLAGS"), "disable_binary_libraries");
        warn(result, flag ? "dnn-not-registered/flag" : "dnn-not-registered/bypassed",
             "XLA's convolution is right, but did not go through MIOpen (DNN plugin: %s)", so_far);
    }
}
