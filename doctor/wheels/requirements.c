/* What keeps pip from installing the requirements, and what it would silently leave out. */
#include "doctor/check/jax_set.h"
#include "doctor/data/support.h"
#include "doctor/wheels/audit.h"

#define ID "wheels.requirements"

enum {
    MOST_LISTED = 5
};

static const char *demand_text(const struct demand *demand)
{
    const char *needs = requirement_text(demand->requirement);
    if (!demand->from)
        return format("you ask for %s", needs);
    return format("%s%s needs %s", wheel_label(demand->from),
                  *demand->extra ? format(" [%s]", demand->extra) : "", needs);
}

static const char *demands_text(struct demands demands)
{
    struct texts each = {0};
    EACH (demand, demands)
        texts_add_once(&each, demand_text(*demand));
    return texts_join(each, ", and ");
}

static const char *some_of(struct texts all)
{
    if (all.count <= MOST_LISTED)
        return texts_join(all, ", ");
    return format("%s and %zu more", texts_join((struct texts){all.items, MOST_LISTED}, ", "),
                  all.count - MOST_LISTED);
}

static bool all_allow(struct demands demands, const struct wheel *wheel)
{
    EACH (demand, demands)
        if (!specifier_allows((*demand)->requirement->specifier, &wheel->name.version))
            return false;
    return true;
}

/* JAX's build marks a wheel so unless it is told that this is a release. */
static bool is_self_built(const struct wheel *wheel)
{
    return wheel->name.version.dev && texts_have(wheel->name.version.local, "selfbuilt");
}

/* Why pip does not take a wheel whose version is right. Concludes. */
static void explain_refusal(const struct audit *audit, const struct wheel *wheel, const char *asked,
                            struct result *result)
{
    const struct platform *platform = &audit->house.platform;
    if (!wheel->rank)
        fail(result, "wheel-unresolvable/platform", "%s, and %s is not for Python %u.%u on %s with glibc %s",
             asked, wheel->link.file, platform->python.part[0], platform->python.part[1], platform->machine,
             version_text(platform->glibc));
    else if (wheel->damage)
        skip(result, "%s, and its wheel is damaged", asked);
    else if (!wheel_admits_python(wheel, platform))
        fail(result, "wheel-unresolvable/platform", "%s, and %s needs Python %s, not %s", asked,
             wheel_label(wheel), text_or(wheel->metadata.requires_python, wheel->link.requires_python),
             version_text(platform->python));
    else if (wheel->link.yanked)
        fail(result, "wheel-unresolvable/pin", "%s, and %s is yanked", asked, wheel_label(wheel));
    else if (pep440_is_prerelease(&wheel->name.version))
        fail(result,
             is_self_built(wheel) ? "jax-plugin-package-mismatch/selfbuilt" : "wheel-unresolvable/pin",
             "%s, and %s is a pre-release, which pip takes only when asked", asked, wheel_label(wheel));
    else
        fail(result, "wheel-unresolvable/version", "%s, and what %s needs conflicts with the rest", asked,
             wheel_label(wheel));
    fill_in(result, "pin", wheel_pin(wheel));
}

static void explain_fault(struct audit *audit, const char *name)
{
    const struct project *project = house_project(&audit->house, name);
    const struct demands demands = solution_demands(&audit->solution, name);
    const char *asked = demands_text(demands);
    struct result *result = audit_result(audit, ID);
    fill_in(result, "requirement", demands.count ? requirement_text(demands.items[0]->requirement) : name);
    fill_in(result, "folder", audit->house.folder);
    fill_in(result, "version", version_text(audit->house.platform.python));
    const struct wheel *right_version = NULL;
    bool self_built = false;
    struct texts versions = {0};
    EACH (wheel, project->wheels) {
        if (all_allow(demands, *wheel) && (!right_version || (!right_version->rank && (*wheel)->rank)))
            right_version = *wheel;
        self_built |= is_self_built(*wheel);
        texts_add_once(&versions, pep440_text(&(*wheel)->name.version));
    }
    if (right_version)
        explain_refusal(audit, right_version, asked, result);
    else if (versions.count)
        fail(result, self_built ? "jax-plugin-package-mismatch/selfbuilt" : "wheel-unresolvable/version",
             "%s, which rejects what there is: %s", asked, some_of(versions));
    else
        fail(result, "wheel-unresolvable", "%s, and there is no wheel of it%s", asked,
             project->has_source ? ", only its source" : "");
}

static const char *release_text(const struct wheel *wheel)
{
    return texts_join(wheel->name.version.release, ".");
}

/* The plugin that the user can have instead: the folder's, or else an index's of jax's own release. */
static const char *plugin_on_offer(struct audit *audit, const struct wheel *jax)
{
    const char *release = release_text(jax);
    const struct wheel *own = NULL;
    EACH (wheel, audit->house.local)
        if (plugin_flavour((*wheel)->name.project) && text_has((*wheel)->name.project, "-plugin") &&
            !texts_have(audit->solution.faulty, (*wheel)->name.project) &&
            (!own || text_is(release_text(*wheel), release)))
            own = *wheel;
    if (own)
        return wheel_pin(own);
    EACH_ROW (row, "jax_wheels") {
        const struct project *project =
            house_project(&audit->house, format("jax-rocm%s-plugin", json_get_text(row, "plugin")));
        EACH (wheel, project->wheels)
            if ((*wheel)->rank && text_is(release_text(*wheel), release))
                return wheel_pin(*wheel);
    }
    return NULL;
}

/* What is wrong with asking this jax for that extra, or NULL. */
static const char *extra_fault(const struct audit *audit, const struct wheel *jax, const char *extra)
{
    if (!text_starts(extra, "rocm"))
        return NULL;
    if (!texts_have(jax->metadata.extras, extra))
        return format("%s has no extra '%s': pip would only warn, and install JAX for the CPU",
                      wheel_label(jax), extra);
    EACH (demand, audit->solution.demands) {
        const char *name = (*demand)->requirement->name;
        if ((*demand)->from == jax && text_is((*demand)->extra, extra) && plugin_flavour(name) &&
            texts_have(audit->solution.faulty, name) && !solution_wheel(&audit->solution, name))
            return format("jax[%s] %s asks for %s, of which there is no such wheel", extra,
                          jax->metadata.version, requirement_text((*demand)->requirement));
    }
    return NULL;
}

/* Puts the plugin that is there in the place of an extra of jax that does not lead to it. */
static void mend_extra(struct audit *audit, size_t position)
{
    const struct wheel *jax = solution_wheel(&audit->solution, "jax");
    const struct texts extras = audit->wanted.items[position].extras;
    struct texts kept = {0};
    const char *fault = NULL;
    for (size_t i = 0; jax && i < extras.count; i++) {
        const char *own = extra_fault(audit, jax, extras.items[i]);
        fault = text_or(fault, own);
        if (!own)
            texts_add(&kept, extras.items[i]);
    }
    const char *plugin = fault ? plugin_on_offer(audit, jax) : NULL;
    if (!plugin)
        return;
    audit->wanted.items[position].extras = kept;
    requirement_parse(plugin, APPEND(audit->wanted));
    const char *name = audit->wanted.items[audit->wanted.count - 1].name;
    const char *flavour = plugin_flavour(name);
    struct result *result = audit_result(audit, ID);
    fail(result, "jax-plugin-package-mismatch/extra", "%s; the plugin on offer is %s", fault, name);
    fill_in(result, "plugin", name);
    fill_in(result, "pjrt", format("jax-rocm%s-pjrt", flavour));
    audit->solution = resolve(&audit->house, audit->wanted);
}

/* pip goes on after these. */
static void note_what_is_left_out(struct audit *audit, const struct demand *demand)
{
    const struct wheel *wheel = demand->requirement->extras.count
                                    ? solution_wheel(&audit->solution, demand->requirement->name)
                                    : NULL;
    if (demand->requirement->url)
        warn(audit_result(audit, ID), "wheel-left-out/url", "%s, which is not audited", demand_text(demand));
    for (size_t i = 0; wheel && i < demand->requirement->extras.count; i++) {
        const char *extra = demand->requirement->extras.items[i];
        const char *fault = text_is(wheel->name.project, "jax") ? extra_fault(audit, wheel, extra) : NULL;
        if (texts_have(wheel->metadata.extras, extra))
            continue;
        struct result *result = audit_result(audit, ID);
        evidence(result, "its extras: %s", text_or(texts_join(wheel->metadata.extras, ", "), "none"));
        if (fault)
            fail(result, "jax-plugin-package-mismatch/wheels", "%s", fault);
        else
            warn(result, "wheel-left-out/extra", "%s, but %s has no extra '%s'", demand_text(demand),
                 wheel_label(wheel), extra);
    }
}

/* A wheel of JAX's is in the folder because it is wanted. */
static void note_if_unused(struct audit *audit, const struct wheel *wheel, struct texts *noted)
{
    const char *name = wheel->name.project;
    if (!(text_is(name, "jaxlib") || plugin_flavour(name)) || !wheel->rank || wheel->damage ||
        texts_have(audit->solution.faulty, name) || texts_have(*noted, name))
        return;
    texts_add(noted, name);
    const struct wheel *chosen = solution_wheel(&audit->solution, name);
    bool has_plugin = false;
    EACH (other, audit->solution.chosen)
        has_plugin |= plugin_flavour((*other)->name.project) != NULL;
    const struct demands demands = solution_demands(&audit->solution, name);
    if (chosen && chosen->remote)
        warn(audit_result(audit, ID),
             is_self_built(wheel) ? "jax-plugin-package-mismatch/selfbuilt" : "wheel-left-out",
             "pip would take %s from the index, and not your %s: %s", wheel_label(chosen), wheel->link.file,
             demands_text(demands));
    else if (!has_plugin && text_has(name, "-plugin") && solution_wheel(&audit->solution, "jax") &&
             !audit->solution.faulty.count)
        warn(audit_result(audit, ID), "wheel-left-out", "nothing asks for %s, so JAX would run on the CPU",
             name);
}

void audit_requirements(struct audit *audit)
{
    audit->solution = resolve(&audit->house, audit->wanted);
    for (size_t i = 0; i < audit->wanted.count; i++)
        if (text_is(audit->wanted.items[i].name, "jax"))
            mend_extra(audit, i);
    const struct solution *solution = &audit->solution;
    if (solution->gave_up) {
        broke(audit_result(audit, ID), "there are too many combinations to try; pin more versions");
        return;
    }
    EACH (project, solution->faulty)
        explain_fault(audit, *project);
    EACH (demand, solution->demands)
        note_what_is_left_out(audit, *demand);
    struct texts noted = {0};
    EACH (wheel, audit->house.local)
        note_if_unused(audit, *wheel, &noted);
    if (audit->results.count)
        return;
    struct result *result = audit_result(audit, ID);
    pass(result, "pip resolves them to %s", text_count(solution->chosen.count, "wheel"));
    EACH (wheel, solution->chosen)
        evidence(result, "%s%s", (*wheel)->link.file, (*wheel)->remote ? ", from an index" : "");
}
