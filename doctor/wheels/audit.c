#include "doctor/wheels/audit.h"

#include "doctor/check/jax_set.h"
#include "doctor/probe/http.h"

#include <string.h>

struct result *audit_result(struct audit *audit, const char *id)
{
    struct check *check = NEW(struct check);
    *check = (struct check){.id = id, .scope = SCOPE_ENVIRONMENT};
    struct result *result = APPEND(audit->results);
    *result = (struct result){.check = check, .facts = &audit->facts};
    return result;
}

static void audit_files(struct audit *audit)
{
    const size_t before = audit->results.count;
    EACH (project, audit->house.projects)
        EACH (wheel, (*project)->wheels)
            if ((*wheel)->damage)
                fail(audit_result(audit, "wheels.files"), "wheel-corrupt", "%s: %s",
                     url_shown((*wheel)->link.url), (*wheel)->damage);
    EACH (path, audit->house.misnamed)
        warn(audit_result(audit, "wheels.files"), "wheel-corrupt/name",
             "pip passes over %s: its name is not NAME-VERSION-PYTHON-ABI-PLATFORM.whl", *path);
    if (audit->results.count == before)
        pass(audit_result(audit, "wheels.files"), "read %s in %s",
             text_count(audit->house.local.count, "wheel"), audit->house.folder);
}

static void audit_jax(struct audit *audit)
{
    struct packages packages = {0};
    EACH (wheel, audit->solution.chosen)
        *APPEND(packages) = (struct package){(*wheel)->name.project, (*wheel)->metadata.version, NULL,
                                             (*wheel)->metadata.requires};
    struct jax_set set = jax_set_of(packages);
    const struct wheel *jaxlib = solution_wheel(&audit->solution, "jaxlib");
    if (set.jaxlib && !set.plugin && !set.pjrt && !text_has(set.jaxlib->version, "rocm") &&
        !audit->solution.faulty.count && audit->results.items[0].status == STATUS_PASS)
        (audit->gfx || audit->facts.rocm.hip ? fail : warn)(
            audit_result(audit, "wheels.jax"), "jax-plugin-package-mismatch/wheels",
            "no ROCm plugin is among them, so JAX would run on the CPU");
    if (!set.jaxlib || !(set.plugin || set.pjrt))
        return;
    /* What the requirements have shown is not said twice. */
    EACH (project, audit->solution.faulty) {
        if (plugin_flavour(*project))
            set.plugin = set.pjrt = NULL;
        if (text_is(*project, "jaxlib"))
            set.jax = NULL;
    }
    struct result *result = audit_result(audit, "wheels.jax");
    if (judge_jax_set(&set, jaxlib->plugin_finder, result))
        result->variant = "wheels";
    else if (set.plugin)
        pass(result, "%s can use %s", package_label(set.jaxlib), package_label(set.plugin));
    else
        skip(result, "the plugin's wheels do not resolve");
}

/* A version alone would let pip take another file: a damaged one, or an index's. And an older pip refuses a
 * pre-release, even a pinned one, to a wheel that asks for an extra of it. */
static const char *wheel_argument(struct audit *audit, const struct wheel *wheel)
{
    if (!wheel->remote && pep440_is_prerelease(&wheel->name.version))
        return wheel->link.url;
    const struct wheels others = house_known(&audit->house, wheel->name.project)->wheels;
    EACH (other, others)
        if (!wheel->remote && *other != wheel &&
            ((*other)->damage || ((*other)->remote && (*other)->rank &&
                                  !pep440_compare(&(*other)->name.version, &wheel->name.version))))
            return wheel->link.url;
    return wheel_pin(wheel);
}

static const char *install_command(struct audit *audit)
{
    struct texts words = text_words(audit->house.indexes.count ? "pip install" : "pip install --no-index");
    EACH (index, audit->house.indexes) {
        texts_add(&words, index == audit->house.indexes.items ? "--index-url" : "--extra-index-url");
        texts_add(&words, text_shell_word(url_shown(*index)));
        /* pip passes over an index without TLS unless it is told otherwise. */
        if (url_refusal(*index, true) && text_starts(*index, "http://"))
            texts_add(&words,
                      format("--trusted-host %s", text_shell_word(url_origin(*index) + strlen("http://"))));
    }
    texts_add(&words, "--find-links");
    texts_add(&words, text_shell_word(audit->house.folder));
    EACH (wheel, audit->solution.chosen)
        texts_add(&words, text_shell_word(wheel_argument(audit, *wheel)));
    return texts_join(words, " ");
}

static void judge_all(struct audit *audit)
{
    audit_requirements(audit);
    audit_jax(audit);
    audit_native_code(audit);
    /* Only now are all damaged wheels known, but they are the first thing to read. */
    const struct results later = audit->results;
    audit->results = (struct results){0};
    audit_files(audit);
    if (!audit->house.unreachable.count)
        EACH (result, later)
            *APPEND(audit->results) = *result;
    EACH (problem, audit->house.unreachable)
        broke(audit_result(audit, "wheels.index"), "cannot fetch %s", *problem);
}

void audit_run(struct audit *audit)
{
    judge_all(audit);
    bool sound =
        audit->solution.chosen.count && !audit->solution.faulty.count && !audit->house.unreachable.count;
    EACH (wheel, audit->solution.chosen)
        sound &= !(*wheel)->damage;
    audit->install = sound ? install_command(audit) : NULL;
    EACH (result, audit->results)
        if (result->cause)
            work_out_fix(result);
}
