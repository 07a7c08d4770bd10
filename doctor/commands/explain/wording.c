#include "doctor/commands/explain/wording.h"

#include "doctor/commands/explain/bundles.h"
#include "doctor/commands/explain/systems.h"
#include "doctor/commands/explain/windows.h"
#include "doctor/engine/fix.h"
#include "doctor/io/variables.h"
#include "doctor/knowledge/stand_ins.h"
#include "doctor/knowledge/tables.h"
#include "doctor/knowledge/targets.h"
#include "doctor/subjects/python/packages.h"
#include "doctor/subjects/rocm/rocm.h"

#include <string.h>

const char *word_sentence(const char *text, struct bindings values)
{
    return prose_fill(text, stand_ins_for_prose(values, prose_fill(text, values)));
}

const char *command_that_decides(const struct reading *reading)
{
    if (reading->match->pattern->event != EVENT_NONE)
        return "sudo dmesg | rocm-doctor --kernel-log -";
    return "rocm-doctor run -- COMMAND";
}

static enum cause variant_of(enum cause cause, const char *variant)
{
    return variant ? cause_named(format("%s/%s", cause_row(cause)->id, variant)) : CAUSE_NONE;
}

/* The variant that has the program's name, or the one for its wheels. */
static enum cause variant_for_program(enum cause cause, const char *program)
{
    const enum cause own = variant_of(cause, program);
    const enum cause for_wheel = variant_of(cause, "wheel");
    if (!own && for_wheel && text_is(cause_remedy(for_wheel, 0)->owner, program))
        return for_wheel;
    return own;
}

/* For "id/variant" this is "id/variant-from-log", or with a program "id/variant-program-from-log". */
static enum cause variant_for_log(enum cause cause, const char *program)
{
    struct texts words = {0};
    if (CAUSE_ROWS[cause].variant)
        texts_add(&words, CAUSE_ROWS[cause].variant);
    if (program)
        texts_add(&words, program);
    texts_add(&words, "from-log");
    return variant_of(cause, texts_join(words, "-"));
}

static enum cause choose_variant(enum cause cause, const struct reading *reading, struct bindings values)
{
    const bool has_only_log = !reading->has_values_of_machine;
    const enum cause own_from_log = reading->program ? variant_for_log(cause, reading->program) : CAUSE_NONE;
    if (own_from_log && has_only_log)
        return own_from_log;
    /* Programs that are built on XLA print the same lines, whose rows are worded for one of them. */
    const char *owner = cause_remedy(cause, 0)->owner;
    const bool is_anothers = owner && reading->program && !text_is(owner, reading->program);
    const bool is_plain = !CAUSE_ROWS[cause].variant;
    const bool is_general = is_plain || cause == CAUSE_SONAME_SKEW__OTHER_BUILD ||
                            cause == CAUSE_SONAME_SKEW__OTHER_MAJOR || cause == CAUSE_SONAME_SKEW__PROGRAM;
    const enum cause own = variant_for_program(cause, reading->program);
    if (own && (is_general || is_anothers))
        return own;
    if (is_anothers && text_is(owner, CAUSE_ROWS[cause].variant))
        return CAUSE_ROWS[cause].plain;
    const enum cause for_service = variant_of(cause, "service");
    if (is_plain && for_service && bindings_value(values, PLACEHOLDER_UNIT))
        return for_service;
    /* With no program to go by, only an override can be typed at once. */
    if (cause == CAUSE_ROCBLAS_TENSILE_MISSING && has_only_log &&
        bindings_value(values, PLACEHOLDER_RELATIVE))
        return CAUSE_ROCBLAS_TENSILE_MISSING__RISKY;
    const enum cause from_log = variant_for_log(cause, NULL);
    return from_log && has_only_log ? from_log : cause;
}

static struct fix fix_with(const struct facts *facts, struct finding finding, struct bindings values)
{
    finding.bindings = values;
    fix_work_out(facts, &finding);
    return finding.fix;
}

/* A placeholder without a value shows as <name>. */
static bool may_have_gaps(struct fix fix)
{
    return text_has(fix.summary, "<") || text_has(fix.verify, "<") ||
           text_has(texts_join(fix.commands, ""), "<");
}

static void work_out_fix(const struct facts *facts, struct finding *finding, const char *look_closer)
{
    fix_work_out(facts, finding);
    if (!may_have_gaps(finding->fix))
        return;
    struct bindings for_prose = bindings_copy(finding->bindings);
    struct bindings for_shell = bindings_copy(finding->bindings);
    for (const struct binding *usual = cause_row(finding->cause)->assumptions; usual->name; usual++) {
        *APPEND(for_prose) = *usual;
        if (usual->quoted || !strchr(usual->value, ' '))
            *APPEND(for_shell) = *usual;
    }
    struct fix *fix = &finding->fix;
    const char *with_gaps = fix->summary;
    *fix = fix_with(facts, *finding, stand_ins_for_shell(for_shell));
    fix->summary = fix_with(facts, *finding, stand_ins_for_prose(for_prose, with_gaps)).summary;
    if (stand_in_is_needed(fix->verify))
        fix->verify = facts->settings.again;
    if (stand_in_is_needed(texts_join(fix->commands, "\n"))) {
        fix->summary =
            format("%s The log says too little for the exact commands. This works them out, where the "
                   "log came from:",
                   fix->summary);
        fix->commands = fix->changes = fix->placed = (struct texts){0};
        texts_add(&fix->commands, look_closer);
    }
}

static void work_out_fix_for_any_system(const struct facts *facts, struct finding *finding,
                                        const char *look_closer)
{
    struct finding before = *finding;
    before.bindings = bindings_copy(finding->bindings);
    work_out_fix(facts, finding, look_closer);
    const struct findings others = finding_on_other_systems(facts, &before, finding->fix);
    EACH (other, others)
        work_out_fix(facts, other, look_closer);
    offer_other_systems(finding, others);
}

/* Wheels and bundles come without rocminfo. The driver gives gfx1031 as 100301. */
#define TARGET_WITHOUT_ROCM                                                                           \
    "\"$(rocminfo 2>/dev/null | grep -om1 'gfx[0-9a-f]*' || awk '$1 == \"gfx_target_version\" && $2 " \
    "{ printf \"gfx%d%x%x\", $2 / 10000, $2 / 100 % 100, $2 % 100; exit }' "                          \
    "/sys/class/kfd/kfd/topology/nodes/*/properties)\""

/* A command that sets the override which is advisable for the machine's GPU, and says so; or does nothing. */
static const char *override_if_advisable(void)
{
    struct texts values = {0};
    struct units targets = {0}; /* for each value */
    const struct units built = targets_usually_built();
    EACH_ROW (row, "targets") {
        const char *gfx = json_get_text(row, "name");
        const struct override_advice advice = advise_override(gfx, built);
        if (advice.advisable && !texts_have(values, advice.value)) {
            texts_add(&values, advice.value);
            *APPEND(targets) = (struct texts){0};
        }
        EACH (value, values)
            if (advice.advisable && text_is(*value, advice.value))
                texts_add(&targets.items[value - values.items], text_shell_word(gfx));
    }
    struct texts branches = {0};
    EACH (value, values)
        texts_add(&branches, format("%s) export HSA_OVERRIDE_GFX_VERSION=%s;;",
                                    texts_join(targets.items[value - values.items], "|"), *value));
    return format("case %s in %s esac; printenv HSA_OVERRIDE_GFX_VERSION", TARGET_WITHOUT_ROCM,
                  texts_join(branches, " "));
}

/* Code is missing for a GPU that the log does not name, so either an override or another build is the fix. */
static bool needs_either_fix(const struct background *background, const struct reading *reading,
                             const struct finding *finding, enum cause cause)
{
    const struct texts with_better_fix = json_array_texts(tables_get("programs_with_own_fix_for_crashes"));
    /* The command that finds the override would not reach a service. */
    const bool may_crash_for_it = cause == CAUSE_PROBE_CRASHED &&
                                  !bindings_value(finding->bindings, PLACEHOLDER_UNIT) &&
                                  !texts_have(with_better_fix, reading->program);
    const bool lacks_code = cause == CAUSE_ARCH_NOT_COMPILED_IN || cause == CAUSE_GFX_OVERRIDE_NEEDED ||
                            cause == CAUSE_ROCBLAS_TENSILE_MISSING ||
                            cause == CAUSE_XLA_ARCH_ALLOWLIST__UNNAMED || may_crash_for_it;
    return lacks_code && !background->disguise && !is_from_windows(background) &&
           !bindings_value(finding->bindings, PLACEHOLDER_GFX);
}

static void offer_override_first(struct fix *fix)
{
    struct texts commands = {0};
    texts_add(&commands, override_if_advisable());
    texts_add_all(&commands, fix->commands);
    fix->commands = commands;
    fix->summary = format(
        "Run the first command. If it prints a value, as for most of the RX 6000 series, that override is "
        "enough; a service or a container must be given it too. A Radeon 780M, 890M or 8060S often runs with "
        "11.0.0, which is not known to be safe. Otherwise: %s",
        fix->summary);
}

/* A log seldom proves that the program ran as a service. */
static void mention_other_places(struct finding *finding)
{
    struct fix *fix = &finding->fix;
    if (fix->placed.count && bindings_value(finding->bindings, PLACEHOLDER_UNIT))
        fix->summary = format("%s If it runs in a shell or a container instead, make the change there: %s. "
                              "On Windows, use setx, and start the program anew.",
                              fix->summary, texts_join(changes_for_shell(fix->placed), "; "));
}

struct finding word_finding(const struct background *background, const struct reading *reading,
                            enum cause cause, const char *look_closer)
{
    struct facts facts = *background->facts;
    facts.settings.again = command_that_decides(reading);
    struct finding finding = {0};
    fill_in_all(&finding, reading->values);
    fill_in(&finding, PLACEHOLDER_GFX, background_gfx(background));
    const char *summary = word_sentence(reading->summary, finding.bindings);

    const struct finding *live = reading->live;
    if (live && live->cause == cause) {
        finding = *live;
        finding.summary = summary;
        if (finding.fix.confirmed)
            return finding;
        finding.bindings = bindings_copy(live->bindings);
    }
    fill_in_all(&finding, background->values);
    fill_in(&finding, PLACEHOLDER_ROCM, version_text(rocm_of(&facts)->version));
    const bool either = needs_either_fix(background, reading, &finding, cause);
    const bool is_override = either && cause == CAUSE_GFX_OVERRIDE_NEEDED;
    fail(&finding,
         choose_variant(is_override ? CAUSE_ARCH_NOT_COMPILED_IN : cause, reading, finding.bindings), "%s",
         summary);
    work_out_fix_for_any_system(&facts, &finding, look_closer);
    mention_other_places(&finding);
    mention_bundle(&finding);
    if (either)
        offer_override_first(&finding.fix);
    if (is_from_windows(background))
        word_for_windows(&finding.fix);
    else if (!python_of(&facts)->interpreter)
        quote_for_any_shell(&finding.fix);
    if (is_override)
        finding.cause = cause;
    return finding;
}
