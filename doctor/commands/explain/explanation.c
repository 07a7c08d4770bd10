#include "doctor/commands/explain/explanation.h"

#include "doctor/commands/explain/closest.h"
#include "doctor/commands/explain/here.h"
#include "doctor/commands/explain/last_lines.h"
#include "doctor/commands/explain/otherwise.h"
#include "doctor/commands/explain/rules.h"
#include "doctor/commands/explain/windows.h"
#include "doctor/commands/explain/wording.h"

#include <stdlib.h>

static bool any_fault(struct readings readings, enum weight at_least)
{
    EACH (reading, readings)
        if (!reading_is_harmless(reading) && reading->weight >= at_least)
            return true;
    return false;
}

static bool tells_of(struct log log, enum kernel_event event)
{
    EACH (match, log)
        if (match->pattern->event == event)
            return true;
    return false;
}

static enum resort resort_needed(struct log log)
{
    enum resort needed = RESORT_GENERAL;
    EACH (match, log)
        if (pattern_is_fault(match->pattern) && match->pattern->resort < needed)
            needed = match->pattern->resort;
    return needed;
}

/* The line that says why the driver refused a card explains the one that says only that it did. */
static struct readings read_lines(const struct background *background)
{
    const bool says_why =
        tells_of(background->log, EVENT_REFUSAL) && tells_of(background->log, EVENT_GIVING_UP);
    const enum resort needed = resort_needed(background->log);
    struct readings readings = {0};
    EACH (match, background->log) {
        const enum kernel_event event = match->pattern->event;
        if (!match->pattern->causes.count || (says_why && event == EVENT_GIVING_UP))
            continue;
        const enum resort resort = match->pattern->resort;
        if (resort > needed || (resort != RESORT_FIRST && is_sign_of_defect(background, match->line)) ||
            is_users_own_mistake(match))
            continue;
        struct reading *reading = APPEND(readings);
        *reading = reading_of(match, program_at(background, match));
        if (says_why && event == EVENT_REFUSAL)
            reading->weight = WEIGHT_CERTAIN;
    }
    const bool has_failed =
        background->has_crashed || (needed < RESORT_GENERAL && any_fault(readings, WEIGHT_SYMPTOM));
    if (has_failed && !any_fault(readings, WEIGHT_LIKELY))
        read_list_of_code(background, &readings);
    read_signs_of_defects(background, &readings);
    return readings;
}

static void weigh(const struct background *background, const struct diagnosis *here, struct reading *reading)
{
    weigh_loader_error(background, reading);
    weigh_python_error(reading);
    weigh_place(background, reading);
    weigh_code(background, reading);
    if (!reading_starts_with(reading, CAUSE_MIXED_GPU_ARCHS))
        weigh_versions(background, reading);
    if (is_from_windows(background))
        weigh_windows(reading);
    if (here)
        here_weigh(here, background, reading);
}

static struct explanation explanation_of(const struct background *background, const struct reading *reading,
                                         size_t place, const char *look_closer)
{
    const enum cause cause = reading->causes.items[place];
    struct explanation made = {.reading = reading,
                               .finding = word_finding(background, reading, cause, look_closer),
                               .place = place,
                               .harmless = reading_is_harmless(reading) || cause == CAUSE_HARMLESS_LOG_LINE};
    if (!reading->live)
        made.apart = word_sentence(reading->match->pattern->apart, made.finding.bindings);
    if (!reading->live && !made.harmless && (reading->causes.count > 1 || reading->weight == WEIGHT_SYMPTOM))
        made.decide = command_that_decides(reading);
    return made;
}

/* Every line's first cause comes before any line's second. */
enum tier {
    FIRST_CAUSE,
    OTHER_CAUSE,
    HARMLESS
};

static enum tier tier_of(const struct explanation *explanation)
{
    if (explanation->harmless)
        return HARMLESS;
    return explanation->place ? OTHER_CAUSE : FIRST_CAUSE;
}

/* The line's weight, less one for each of its causes that is likelier. Harmless lines have no weight. */
static long strength_of(const struct explanation *explanation)
{
    const long weight = explanation->harmless ? 0 : (long)explanation->reading->weight;
    return weight - (long)explanation->place;
}

static bool is_shown_here(const struct explanation *explanation)
{
    return explanation->reading->live && !explanation->place;
}

static bool has_reason(const struct explanation *explanation)
{
    return explanation->reading->reason && !explanation->place;
}

/* Negative if `a` is the likelier. */
static int compare_likelihood(const struct explanation *a, const struct explanation *b)
{
    if (tier_of(a) != tier_of(b))
        return COMPARE(tier_of(a), tier_of(b));
    if (is_shown_here(a) != is_shown_here(b))
        return is_shown_here(a) ? -1 : 1;
    if (strength_of(a) != strength_of(b))
        return COMPARE(strength_of(b), strength_of(a));
    if (has_reason(a) != has_reason(b))
        return has_reason(a) ? -1 : 1;
    return COMPARE(b->more_lines, a->more_lines);
}

static int likeliest_then_earliest(const void *first, const void *second)
{
    const struct explanation *a = first;
    const struct explanation *b = second;
    const int likelihood = compare_likelihood(a, b);
    return likelihood ? likelihood : COMPARE(a->reading->match->offset, b->reading->match->offset);
}

/* Two harmless lines are told of one by one, and so are two equally heavy lines whose fixes differ. */
static bool say_the_same(const struct explanation *known, const struct explanation *made)
{
    if (cause_row(known->finding.cause) != cause_row(made->finding.cause))
        return false;
    if (made->harmless && !text_is(known->finding.summary, made->finding.summary))
        return false;
    const bool equals = !known->place && !made->place && known->reading->weight == made->reading->weight;
    return !equals || text_is(known->finding.fix.summary, made->finding.fix.summary);
}

static void add(struct explanations *all, struct explanation made)
{
    EACH (known, *all) {
        if (!say_the_same(known, &made))
            continue;
        if (compare_likelihood(&made, known) < 0)
            *known = made;
        if (!made.harmless)
            known->more_lines++;
        return;
    }
    *APPEND(*all) = made;
}

bool is_unrecognised(struct explained_log log)
{
    return !log.explanations.count || log.unexplained;
}

static const struct explanation *explain_by_closest(const struct background *background,
                                                    const struct log_match *match, const char *look_closer)
{
    struct reading *reading = NEW(struct reading);
    *reading = reading_of(match, program_at(background, match));
    weigh(background, NULL, reading);
    /* Nothing makes a guess more than possible. */
    reading->weight = WEIGHT_SYMPTOM;
    reading->reason = NULL;
    struct explanation *made = NEW(struct explanation);
    *made = explanation_of(background, reading, 0, look_closer);
    made->otherwise = steps_otherwise(background, reading, &made->finding);
    return made;
}

struct explained_log explain_log(struct log log, const struct ending *ending, const struct diagnosis *here,
                                 const char *look_closer)
{
    struct background background = background_of(log);
    if (here)
        here_add_background(here, &background);
    look_up_defects(&background);
    const struct readings readings = read_lines(&background);
    const bool specific = any_fault(readings, WEIGHT_LIKELY);
    struct explanations all = {0};
    EACH (reading, readings) {
        /* A general symptom is explained by the specific line. */
        if (specific && !reading_is_harmless(reading) && reading->weight == WEIGHT_SYMPTOM)
            continue;
        if (!reading_is_harmless(reading))
            weigh(&background, here, reading);
        for (size_t place = 0; place < reading->causes.count; place++)
            add(&all, explanation_of(&background, reading, place, look_closer));
    }
    if (all.count)
        qsort(all.items, all.count, sizeof *all.items, likeliest_then_earliest);
    EACH (one, all)
        if (!one->harmless && !one->finding.fix.confirmed)
            one->otherwise = steps_otherwise(&background, one->reading, &one->finding);
    struct explained_log explained = {.explanations = all};
    if (any_fault(readings, WEIGHT_SYMPTOM))
        return explained;
    const struct numbered_lines last = ending_lines(ending);
    explained.unexplained = background.failure;
    /* Mere wording is enough to keep a log from being called harmless. */
    if (!explained.unexplained && all.count)
        explained.unexplained = last_lines_failure(log, last);
    const struct log_match *closest =
        is_unrecognised(explained) ? closest_match(log, last, background.failure) : NULL;
    if (closest)
        explained.closest = explain_by_closest(&background, closest, look_closer);
    return explained;
}
