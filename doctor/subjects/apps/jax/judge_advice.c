#include "doctor/subjects/apps/jax/judge_advice.h"

#include "doctor/knowledge/tables.h"
#include "doctor/subjects/apps/jax/judge_set.h"
#include "doctor/subjects/rocm/rocm.h"

struct wheel_set jax_wheels_for(struct version rocm)
{
    EACH_ROW (row, "jax_wheels")
        if (version_within(rocm, json_get_text(row, "rocm")))
            return (struct wheel_set){.flavour = json_get_text(row, "plugin"),
                                      .version = json_get_text(row, "version"),
                                      .pythons = json_get_text(row, "python"),
                                      .needs_amd_jaxlib = json_get_flag(row, "needs_amd_jaxlib"),
                                      .source = json_get_text(row, "source")};
    return (struct wheel_set){0};
}

static struct wheel_set published_set(const struct facts *facts)
{
    return jax_wheels_for(rocm_of(facts)->version);
}

/* The set that the installed plugin belongs to, if a jaxlib of its release knows it. */
static struct wheel_set installed_set(const struct facts *facts)
{
    const struct jax_set set = jax_set_of(python_of(facts)->packages);
    const struct package *own = set.plugin ? set.plugin : set.pjrt;
    if (!own || set.rival)
        return (struct wheel_set){0};
    return (struct wheel_set){.flavour = plugin_flavour(own->name),
                              .version = version_text(jax_release_of(own)),
                              .needs_amd_jaxlib = !plugin_is_known_to_its_jaxlib(own)};
}

static bool are_the_same(struct wheel_set a, struct wheel_set b)
{
    return text_is(a.flavour, b.flavour) && text_is(a.version, b.version);
}

bool other_jax_wheels_fit(const struct facts *facts)
{
    return published_set(facts).version && !are_the_same(published_set(facts), installed_set(facts));
}

struct texts jax_pins_of(struct wheel_set set)
{
    const char *flavour = text_or(set.flavour, "<N>");
    const struct texts names = text_words(format("jax %s jax-rocm%s-plugin jax-rocm%s-pjrt",
                                                 set.needs_amd_jaxlib ? "" : "jaxlib", flavour, flavour));
    struct texts pins = {0};
    EACH (name, names)
        texts_add(&pins, format("%s==%s", *name, text_or(set.version, "<version>")));
    return pins;
}

/* No plugin is published for a free-threaded Python. */
static bool fits_python(struct wheel_set set, const struct python *python)
{
    return !set.pythons || !python->version.count ||
           (version_within(python->version, set.pythons) && !python->free_threaded);
}

static void fill_in_python(struct wheel_set set, const struct python *python, struct finding *finding)
{
    const struct texts ends = text_split(set.pythons, '-');
    const struct version own = python->version;
    const char *series = format("%u.%u", own.part[0], own.part[1]);
    fill_in(finding, PLACEHOLDER_RELEASES, texts_join(ends, " to "));
    fill_in(finding, PLACEHOLDER_VERSION, format("%s%s", series, python->free_threaded ? "t" : ""));
    /* The nearest to the user's own. */
    const char *wanted = version_within(own, set.pythons) ? series : ends.items[ends.count - 1];
    if (version_compare(own, version_parse(set.pythons, NULL)) < 0)
        wanted = ends.items[0];
    fill_in(finding, PLACEHOLDER_OTHER_PYTHON, wanted);
    if (own.count)
        fill_in(finding, PLACEHOLDER_TAG, format("cp%s", texts_join(text_split(wanted, '.'), "")));
}

static bool fix_installs_wheels(const struct finding *finding)
{
    for (const char *const *command = cause_remedy(finding->cause, finding->situation)->commands; *command;
         command++)
        if (text_has(*command, "{wheels}"))
            return true;
    return false;
}

/* causes.json gives these variants to every cause whose fix installs {wheels}. */
static void choose_variant(const char *variant, struct finding *finding)
{
    finding->cause = cause_named(format("%s/%s", cause_row(finding->cause)->id, variant));
}

static void fill_in_plugins(const struct python *python, struct finding *finding)
{
    struct texts plugins = {0};
    EACH (package, python->packages)
        if (text_starts(package->name, "jax-") || text_is(package->name, "jaxlib-rocm"))
            texts_add(&plugins, package->name);
    if (plugins.count)
        fill_in_words(finding, PLACEHOLDER_PLUGINS, plugins);
    texts_add(&plugins, "jaxlib");
    fill_in_words(finding, PLACEHOLDER_JAXLIB_AND_PLUGINS, plugins);
}

/* For "6.0-6.2" this is "6.0.*|6.1.*|6.2.*". */
static const char *shell_patterns_for(const char *range)
{
    const struct texts ends = text_split(range, '-');
    const struct version first = version_parse(ends.items[0], NULL);
    const struct version last = version_parse(ends.items[ends.count - 1], NULL);
    struct texts patterns = {0};
    texts_add(&patterns, format("%u.%u.*", first.part[0], first.part[1]));
    for (unsigned minor = first.part[1] + 1; minor <= last.part[1]; minor++)
        texts_add(&patterns, format("%u.%u.*", first.part[0], minor));
    return texts_join(patterns, "|");
}

/* A command that sets $plugin and $jax as jax_wheels_for() would, where only the shell can ask ROCm. */
static const char *command_that_chooses_wheels(void)
{
    struct texts branches = {0};
    EACH_ROW (row, "jax_wheels")
        if (!json_get_flag(row, "needs_amd_jaxlib"))
            texts_add(&branches,
                      format("%s) plugin=jax-rocm%s jax=%s;;", shell_patterns_for(json_get_text(row, "rocm")),
                             text_shell_word(json_get_text(row, "plugin")),
                             text_shell_word(json_get_text(row, "version"))));
    /* A distribution's ROCm has only HIP's version, whose first two numbers are the release's. */
    const char *release =
        "{ cat /opt/rocm/.info/version || rocm-sdk version || hipconfig --version; } 2>/dev/null";
    return format("case $(%s) in %s esac", release, texts_join(branches, " "));
}

void suggest_jax_wheels(const struct facts *facts, struct finding *finding)
{
    /* Only `wheels` knows which plugin to name in place of an extra. */
    if (finding->cause == CAUSE_JAX_PLUGIN_PACKAGE_MISMATCH__EXTRA &&
        !bindings_value(finding->bindings, PLACEHOLDER_PLUGIN))
        finding->cause = CAUSE_JAX_PLUGIN_PACKAGE_MISMATCH__CORE;
    if (!fix_installs_wheels(finding))
        return;
    const struct python *python = python_of(facts);
    const struct wheel_set own = installed_set(facts);
    struct wheel_set set = published_set(facts);
    if (!set.version && !own.needs_amd_jaxlib)
        set = own;
    fill_in_plugins(python, finding);
    fill_in_words(finding, PLACEHOLDER_WHEELS, jax_pins_of(set));
    fill_in(finding, PLACEHOLDER_ROCM, version_text(rocm_of(facts)->version));
    if (!bindings_value(finding->bindings, PLACEHOLDER_GFX))
        fill_in(finding, PLACEHOLDER_GFX, gpus_main_target(facts->gpus));
    *APPEND(finding->bindings) = (struct binding){
        .name = PLACEHOLDER_CHOOSE_WHEELS, .value = command_that_chooses_wheels(), .quoted = true};
    if (set.pythons)
        fill_in_python(set, python, finding);

    /* These are the wheels for this release already, so it is the build of ROCm that differs. */
    if (finding->cause == CAUSE_SONAME_SKEW__WHEEL && are_the_same(set, own))
        finding->cause = CAUSE_SONAME_SKEW__OTHER_BUILD;
    else if (!set.version && rocm_of(facts)->version.count)
        choose_variant("no-jax-wheels", finding);
    else if (!set.version && facts->settings.call.command)
        choose_variant("rocm-unknown", finding);
    else if (!set.version)
        choose_variant("jax-for-installed-rocm", finding);
    else if (set.needs_amd_jaxlib)
        choose_variant(fits_python(set, python) ? "amd-jaxlib" : "amd-jaxlib-in-other-python", finding);
    else if (!fits_python(set, python))
        choose_variant(text_is(python->kind, "conda") ? "jax-in-other-conda" : "jax-in-other-python",
                       finding);
}
