/* Is the installed JAX one for ROCm, does it fit together, and is it allowed to use the GPU? */
#include "doctor/check/frameworks.h"

#include <string.h>

const struct package *installed(const struct facts *facts, const char *name)
{
    EACH (package, facts->python.packages)
        if (text_is(package->name, name))
            return package;
    return NULL;
}

bool jax_is_for_rocm(const struct facts *facts)
{
    return installed(facts, "jax") && (facts->jax.xla || xla_package(facts));
}

const struct package *xla_package(const struct facts *facts)
{
    const struct jax_set set = jax_set_of(facts->python.packages);
    return facts->jax.built_in ? set.jaxlib : set.pjrt;
}

const char *jax_variable(const struct facts *facts, const char *name)
{
    EACH (setting, facts->jax.variables)
        if (text_is(setting->variable, name))
            return setting->value;
    return NULL;
}

static void list_packages(const struct facts *facts, struct result *result)
{
    const struct python *python = &facts->python;
    evidence(result, "Python %s: the %s in %s",
             text_or(version_text(python->version), "of an unknown release"),
             text_is(python->kind, "installation") ? python->kind : format("%s environment", python->kind),
             python->prefix);
    EACH (package, python->packages)
        evidence(result, "%s in %s", package_label(package), package->site);
    EACH (package, python->shadowed)
        evidence(result, "%s in %s is hidden by the one above", package_label(package), package->site);
}

/* Someone who uses PyTorch may have JAX only because another package asked for it. */
static void report_wrong_build(const struct facts *facts, const struct jax_set *set, struct result *result)
{
    const bool cuda = set->cuda || text_has(set->jaxlib->version, "cuda");
    (torch_is_for_rocm(facts) ? warn : fail)(
        result, set->cuda ? "wrong-or-missing-framework-build/replace" : "wrong-or-missing-framework-build",
        "JAX will run on the CPU: %s %s", package_label(set->cuda ? set->cuda : set->jaxlib),
        cuda ? "is for NVIDIA's GPUs" : "has no ROCm plugin beside it");
    result->dead_end = true;
}

void judge_jax_packages(const struct facts *facts, struct result *result)
{
    const struct jax_set set = jax_set_of(facts->python.packages);
    const struct package *plugin = set.plugin ? set.plugin : set.pjrt;
    if (!facts->python.prefix) {
        skip(result, "no Python was found");
        return;
    }
    list_packages(facts, result);
    if (!set.jax && !plugin)
        skip(result, "JAX is not installed in %s", facts->python.prefix);
    else if (!gpu_is_expected(facts))
        skip(result, "there is no GPU for JAX to use");
    else if (!set.jax)
        fail(result, "wrong-or-missing-framework-build", "%s is installed, but jax is not",
             package_label(plugin));
    else if (set.jaxlib && !plugin && !facts->jax.xla && !facts->jax.built_in)
        report_wrong_build(facts, &set, result);
    else if (judge_jax_set(&set, facts->jax.plugin_finder, result))
        result->variant = plugin ? NULL : "core";
    else if (plugin && set.cuda)
        warn(result, "jax-plugin-package-mismatch", "%s is installed beside the ROCm plugin",
             package_label(set.cuda));
    else
        pass(result, "%s with %s, in %s", package_label(set.jax), package_label(plugin ? plugin : set.jaxlib),
             facts->python.prefix);
}

/* JAX passes over "cuda" where there is no NVIDIA GPU, and makes the first of the rest its default. */
static bool leads_to_rocm(const char *platforms)
{
    const struct texts names = text_split(platforms, ',');
    EACH (name, names)
        if (!text_is(*name, "cuda"))
            return text_is(*name, "rocm") || text_is(*name, "gpu");
    return !names.count;
}

void judge_jax_variables(const struct facts *facts, struct result *result)
{
    struct texts variables = {0};
    struct texts settings = {0};
    EACH (setting, facts->jax.variables) {
        const char *text = format("%s=%s", setting->variable, text_shell_word(setting->value));
        evidence(result, "%s", text);
        if (text_is(setting->variable, "XLA_FLAGS") ||
            leads_to_rocm(text_is(setting->variable, "JAX_PLATFORM_NAME") ? text_lower(setting->value)
                                                                          : setting->value))
            continue;
        texts_add(&variables, setting->variable);
        texts_add(&settings, text);
    }
    fill_in_words(result, "variables", variables);
    if (variables.count)
        fail(result, "jax-platform-forced", "%s keeps JAX off the GPU", texts_join(settings, " with "));
    else
        pass(result, "no variable keeps JAX off the GPU");
}

void judge_jax_log(const struct facts *facts, struct result *result)
{
    static const char line[] = "Invalid plugin kind specified: DNN";
    const struct package *jaxlib = installed(facts, "jaxlib");
    const bool seen = text_has(task_of(facts->jax.load, "start")->output, line) ||
                      text_has(task_of(facts->jax.run, "devices")->output, line);
    if (!seen && !version_within(version_parse(jaxlib->version, NULL), "0.4.17-0.4.25")) {
        pass(result, "this JAX prints no false alarm that the doctor knows");
        return;
    }
    pass(result, "%s prints \"%s\". That is harmless, and says nothing about whether the GPU is used",
         package_label(jaxlib), line);
    result->cause = cause_find("harmless-log-line");
}
