/* What the user's Python has installed, and the children that run in it. */
#include "doctor/base/glob.h"
#include "doctor/probe/probes.h"

#include <stdlib.h>
#include <string.h>

static const struct sys HERE = {0};

struct order *order_python_job(struct orders *orders, const struct facts *facts, const char *mode,
                               struct texts arguments)
{
    json_t *subject = json_pack("[ss]", facts->python.interpreter, mode);
    EACH (argument, arguments)
        json_array_append_new(subject, json_string(*argument));
    /* PyTorch brings its own ROCm. */
    return text_is(mode, "torch") ? order_job(orders, NULL, "python", json_line(subject))
                                  : order_xla_job(orders, facts, "python", json_line(subject));
}

struct order *order_xla_job(struct orders *orders, const struct facts *facts, const char *verb,
                            const char *subject)
{
    struct order *order = order_rocm_job(orders, facts, verb, subject);
    order->patience = LIBRARY_PATIENCE;
    if (facts->settings.rocm)
        texts_add(&order->variables,
                  format("ROCM_PATH=%s", text_or(facts->rocm.prefix, facts->settings.rocm)));
    /* Old builds give their reason for refusing a GPU only as INFO. */
    const struct texts always = text_words("TF_CPP_MIN_LOG_LEVEL=0 XLA_PYTHON_CLIENT_PREALLOCATE=false "
                                           "JAX_ENABLE_COMPILATION_CACHE=false");
    EACH (variable, always)
        texts_add(&order->variables, *variable);
    return order;
}

/* Files cannot show what a wrapper, or code in a .pth file, does to the path. */
static void ask_for_sites(const struct request *request)
{
    struct python *python = &request->facts->python;
    struct orders orders = {0};
    const struct job *job = order_python_job(&orders, request->facts, "sites", (struct texts){0})->job;
    jobs_run(orders, request->deadline);
    const struct task *task = job_task(job, "sites");
    if (!task_succeeded(task))
        return;
    const struct texts sites = json_get_texts(task->data, "sites");
    python->sites = (struct texts){0};
    EACH (site, sites)
        texts_add_once(&python->sites, path_real(*site));
    python->version = version_parse(json_get_text(task->data, "version"), NULL);
}

static const char *text_of(const struct python *python, const char *file)
{
    const char *path = python_file(python, file);
    return path ? sys_read(&HERE, path) : NULL;
}

static const char *plugin_named_by_variable(void)
{
    const struct texts entries = text_split(getenv("PJRT_NAMES_AND_LIBRARY_PATHS"), ',');
    EACH (entry, entries)
        if (text_starts(*entry, "rocm:") && !text_has(*entry, ".json"))
            return *entry + strlen("rocm:");
    return NULL;
}

static void find_jax(const struct python *python, struct jax *jax)
{
    static const char *const finders[] = {PLUGIN_FINDERS};
    for (size_t i = 0; i < LENGTH(finders); i++) {
        const char *source = text_of(python, finders[i]);
        jax->plugin_finder =
            source ? format("%s%s", text_or(jax->plugin_finder, ""), source) : jax->plugin_finder;
    }
    jax->xla =
        text_or(python_file(python, "jax_plugins/xla_rocm*/xla_rocm_plugin.so"), plugin_named_by_variable());
    EACH (package, python->packages)
        jax->built_in |= !jax->xla && text_is(package->name, "jaxlib") &&
                         version_within(version_parse(package->version, NULL), "0.1-0.4.30") &&
                         (text_has(package->version, "rocm") || python_file(python, "jaxlib/rocm/*.so"));
    if (jax->built_in)
        jax->xla = python_file(python, "jaxlib/xla_extension.so");
    const struct texts names = text_words("JAX_PLATFORMS JAX_PLATFORM_NAME "
                                          "JAX_DEFAULT_DEVICE XLA_FLAGS");
    EACH (name, names)
        if (getenv(*name))
            *APPEND(jax->variables) = (struct setting){*name, getenv(*name)};
    jax->preloads = text_or(getenv("LD_PRELOAD"), NULL);
}

/* From a line such as "hip: Optional[str] = '6.4.4'". */
static const char *torch_build(const char *source, const char *name)
{
    const char *line =
        text_or(text_field(source, format("%s:", name)), text_field(source, format("%s ", name)));
    const char *quote = line ? strpbrk(line, "'\"") : NULL;
    return quote ? text_copy(quote + 1, strcspn(quote + 1, "'\"")) : NULL;
}

static void gather_python(const struct request *request)
{
    struct facts *facts = request->facts;
    facts->python = find_python(facts->settings.python);
    if (facts->python.interpreter && facts->settings.level == LEVEL_FULL)
        ask_for_sites(request);
    python_read_packages(&facts->python);
    find_jax(&facts->python, &facts->jax);
    const char *source = text_of(&facts->python, "torch/version.py");
    facts->torch = (struct torch){torch_build(source, "hip"), torch_build(source, "cuda")};
}

static void gather_torch(const struct request *request)
{
    struct orders orders = {0};
    if (request->facts->python.interpreter)
        request->facts->torch.run =
            order_python_job(&orders, request->facts, "torch", (struct texts){0})->job;
    jobs_run(orders, request->deadline);
}

const struct probe PROBE_PYTHON = {"looking at Python", {100, 100, 10}, gather_python};
const struct probe PROBE_TORCH = {"running PyTorch", {0, 0, 70}, gather_torch};
