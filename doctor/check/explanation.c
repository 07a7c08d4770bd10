#include "doctor/check/explanation.h"

#include "doctor/data/names.h"
#include "doctor/data/overrides.h"
#include "doctor/data/support.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#define HARMLESS "harmless-log-line"

static const char *value_of(const struct result *result, const char *name)
{
    EACH (binding, result->bindings)
        if (text_is(binding->name, name) && binding->value)
            return binding->value;
    return NULL;
}

/* What the line carries comes first, then what the rest of the log does. */
static void bind_values(struct log log, const struct sighting_in_log *own, struct result *result)
{
    EACH (binding, own->values)
        *APPEND(result->bindings) = *binding;
    EACH (pair, own->pattern->values)
        fill_in(result, text_copy(*pair, strcspn(*pair, "=")), strchr(*pair, '=') + 1);
    EACH (other, log)
        EACH (binding, other->values)
            if (!other->pattern->weight || text_is(binding->name, "gfx"))
                *APPEND(result->bindings) = *binding;
    if (value_of(result, "product"))
        fill_in(result, "gfx", subject_from_text(value_of(result, "product")).gfx);
    const char *gfx = text_lower(value_of(result, "gfx"));
    if (!gfx)
        return;
    struct texts usual = text_words("gfx900 gfx906 gfx908 gfx90a gfx942 gfx1030 gfx1100 gfx1200");
    fill_in(result, "override", advise_override(gfx, (struct units){&usual, 1}).value);
    fill_in(result, "releases", jax_releases_accepting(gfx));
}

static const char *filled(const char *text, const struct result *result)
{
    return remedy_fill(&(struct remedy){.summary = text}, result->bindings).summary;
}

static void work_out_fix_from_log(struct result *result)
{
    const struct bindings assumed = cause_assumptions(result->cause);
    EACH (binding, assumed)
        *APPEND(result->bindings) = *binding;
    if (!text_is(result->cause->id, "xnack-mismatch"))
        fill_in(result, "value", value_of(result, "override"));
    work_out_fix(result);
    if (fnmatch("*<[a-z]*>*", format("%s %s", result->fix.summary, texts_join(result->fix.commands, " ")),
                0) == 0)
        result->fix.summary =
            format("%s (rocm-doctor, run on that machine, fills in what stands in <>.)", result->fix.summary);
}

static bool is_fault(const struct pattern *pattern)
{
    return pattern->causes.count && !text_is(pattern->causes.items[0], HARMLESS);
}

static struct explanation explanation_of(struct log log, const struct sighting_in_log *sighting, size_t rank)
{
    static const struct check check = {"explain"};
    static const struct facts facts = {.settings.level = LEVEL_FULL};
    const struct pattern *pattern = sighting->pattern;
    struct explanation made = {sighting, {&check, &facts}, .alternative = rank > 0};
    struct result *result = &made.result;
    bind_values(log, sighting, result);
    fail(result, pattern->causes.items[rank], "%s", filled(pattern->summary, result));
    if (result->cause == cause_find("xla-arch-allowlist") && !result->variant &&
        !value_of(result, "releases"))
        result->variant = value_of(result, "gfx") ? "none" : "unnamed";
    made.apart = filled(pattern->apart, result);
    made.harmless = !is_fault(pattern) || text_is(pattern->causes.items[rank], HARMLESS);
    /* Every line's first cause comes before any line's second. */
    made.score =
        made.harmless ? -(int)rank : (rank ? 1000 - (100 * (int)rank) : 2000) + (100 * (int)pattern->weight);
    if (result->cause)
        work_out_fix_from_log(result);
    return made;
}

static int by_likelihood(const void *first, const void *second)
{
    const struct explanation *a = first;
    const struct explanation *b = second;
    if (a->score != b->score)
        return b->score - a->score;
    return (a->sighting->offset > b->sighting->offset) - (a->sighting->offset < b->sighting->offset);
}

/* One finding for each cause. A further line that points to it makes it a little likelier. */
static void add(struct explanations *all, struct explanation made)
{
    EACH (known, *all)
        if (known->result.cause == made.result.cause &&
            (!made.harmless || text_is(known->result.summary, made.result.summary)) &&
            (known->alternative || made.alternative ||
             known->sighting->pattern->weight != made.sighting->pattern->weight ||
             text_is(known->result.fix.summary, made.result.fix.summary))) {
            const int score = (made.score > known->score ? made.score : known->score) + !made.harmless;
            *known = by_likelihood(&made, known) < 0 && made.score > known->score ? made : *known;
            known->score = score;
            return;
        }
    *APPEND(*all) = made;
}

struct explanations explain_log(struct log log)
{
    struct explanations all = {0};
    bool specific = false;
    EACH (sighting, log)
        specific |= is_fault(sighting->pattern) && sighting->pattern->weight > WEIGHT_SYMPTOM;
    EACH (sighting, log) {
        const struct pattern *pattern = sighting->pattern;
        /* A general symptom is explained by the specific line. */
        if (specific && is_fault(pattern) && pattern->weight == WEIGHT_SYMPTOM)
            continue;
        for (size_t rank = 0; rank < pattern->causes.count; rank++) {
            const struct explanation made = explanation_of(log, sighting, rank);
            if (made.result.cause)
                add(&all, made);
        }
    }
    if (all.count)
        qsort(all.items, all.count, sizeof *all.items, by_likelihood);
    return all;
}

const struct sighting_in_log *unexplained_crash(struct log log, struct explanations findings)
{
    const struct sighting_in_log *first = NULL;
    EACH (sighting, log)
        if (texts_have(sighting->pattern->names, "crash") && (!first || sighting->offset < first->offset))
            first = sighting;
    return findings.count && findings.items[0].harmless ? first : NULL;
}
