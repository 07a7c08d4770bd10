#include "doctor/knowledge/patterns.h"

#include "doctor/knowledge/defects.h"
#include "doctor/knowledge/members.h"
#include "doctor/knowledge/references.h"
#include "doctor/knowledge/situation.h"
#include "doctor/knowledge/tables.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

static const char *const EVENT_NAMES[] = {
    [EVENT_REFUSAL] = "refusal",     [EVENT_GIVING_UP] = "giving-up", [EVENT_PROGRAM_FAULT] = "program-fault",
    [EVENT_CORRECTED] = "corrected", [EVENT_TROUBLE] = "trouble",     [EVENT_LOSS] = "loss",
    [EVENT_DAMAGE] = "damage",       [EVENT_REMOVAL] = "removal",     [EVENT_RECOVERY] = "recovery",
};

const char *kernel_event_name(enum kernel_event event)
{
    return EVENT_NAMES[event];
}

static enum kernel_event event_named(const char *name)
{
    for (size_t i = 0; i < LENGTH(EVENT_NAMES); i++)
        if (text_is(EVENT_NAMES[i], name))
            return (enum kernel_event)i;
    return EVENT_NONE;
}

static void add_causes(struct pattern *pattern, const char *text)
{
    const struct texts names = text_words(text);
    EACH (name, names)
        *APPEND(pattern->causes) = row_cause(*name);
}

/* From "name=value". */
static void add_value(struct pattern *pattern, const char *text)
{
    const char *sign = strchr(text, '=');
    if (sign)
        row_add_value(&pattern->values, text_copy(text, (size_t)(sign - text)), sign + 1);
}

/* The commonest come first. Newer tables may have members that this build does not know. */
static void set_member(struct pattern *pattern, const char *name, const char *text)
{
    if (text_is(name, "without"))
        texts_add(&pattern->without, text);
    else if (text_is(name, "with"))
        texts_add(&pattern->with, text);
    else if (text_is(name, "phrase"))
        pattern->phrase = text;
    else if (text_is(name, "causes"))
        add_causes(pattern, text);
    else if (text_is(name, "weight"))
        pattern->weight = (enum weight)strtol(text, NULL, 10);
    else if (text_is(name, "summary"))
        pattern->summary = text;
    else if (text_is(name, "regex"))
        pattern->regex = text;
    else if (text_is(name, "last_resort") && pattern->resort != RESORT_GENERAL)
        pattern->resort = RESORT_LAST;
    else if (text_is(name, "general"))
        pattern->resort = RESORT_GENERAL;
    else if (text_is(name, "or_no_maker"))
        pattern->or_no_maker = true;
    else if (text_is(name, "names"))
        pattern->names = text_words(text);
    else if (text_is(name, "values"))
        add_value(pattern, text);
    else if (text_is(name, "program"))
        pattern->program = text;
    else if (text_is(name, "apart"))
        pattern->apart = text;
    else if (text_is(name, "situation"))
        pattern->situation = situation_named(text);
    else if (text_is(name, "in_kernel"))
        pattern->event = event_named(text);
    else if (text_is(name, "in_children"))
        pattern->in_children = true;
    else if (text_is(name, "each"))
        pattern->each = true;
    else if (text_is(name, "unless_explained"))
        pattern->unless_explained = true;
}

static void add_implied_conditions(struct pattern *pattern)
{
    if (pattern->resort != RESORT_GENERAL)
        return;
    texts_add(&pattern->without, "@nvidia-card");
    if (!pattern->with.count)
        pattern->with = text_words("@amd @amd-in-words @gpu-software");
}

static struct pattern pattern_of(const json_t *row)
{
    struct pattern pattern = {0};
    const struct members members = members_of(row);
    EACH (member, members)
        set_member(&pattern, member->name, member->text);
    add_implied_conditions(&pattern);
    return pattern;
}

static const char *after(const char *text)
{
    return text + strlen(text) + 1;
}

/* Moves `row` on to the next. */
static struct pattern pattern_of_flat(const char **row)
{
    struct pattern pattern = {0};
    const char *name = *row;
    while (*name) {
        const char *text = after(name);
        set_member(&pattern, name, text);
        name = after(text);
    }
    *row = after(name);
    add_implied_conditions(&pattern);
    return pattern;
}

/* A row of newer tables may be for a cause that this build lacks. */
static bool is_usable(const struct pattern *pattern)
{
    EACH (cause, pattern->causes)
        if (*cause == CAUSE_NONE)
            return false;
    if (pattern->weight == WEIGHT_NONE)
        return !pattern->causes.count && (pattern->event == EVENT_NONE || pattern->event == EVENT_RECOVERY ||
                                          pattern->event == EVENT_REMOVAL);
    return pattern->causes.count && pattern->summary;
}

static struct patterns rows_of(const char *table)
{
    struct patterns rows = {0};
    EACH_ROW (row, table)
        *APPEND(rows) = pattern_of(row);
    return rows;
}

static struct patterns all_rows(void)
{
    if (tables_replace("patterns"))
        return rows_of("patterns");
    struct patterns rows = {0};
    for (const char *row = tables_flat_patterns(); *row;)
        *APPEND(rows) = pattern_of_flat(&row);
    return rows;
}

/* Adds the usable rows that are wanted, the heaviest first. */
static void add_by_weight(struct patterns *all, struct patterns rows,
                          bool (*is_wanted)(const struct pattern *))
{
    for (int weight = WEIGHT_CERTAIN; weight >= WEIGHT_NONE; weight--)
        EACH (pattern, rows)
            if (pattern->weight == (enum weight)weight && is_wanted(pattern) && is_usable(pattern))
                *APPEND(*all) = *pattern;
}

static bool is_specific(const struct pattern *pattern)
{
    return pattern->weight && pattern->resort != RESORT_GENERAL;
}

static bool is_general(const struct pattern *pattern)
{
    return pattern->weight && pattern->resort == RESORT_GENERAL;
}

static bool is_clue(const struct pattern *pattern)
{
    return !pattern->weight;
}

static bool is_for_children(const struct pattern *pattern)
{
    return pattern->in_children;
}

static bool is_for_kernel(const struct pattern *pattern)
{
    return pattern->event != EVENT_NONE;
}

/* People often paste only the line that failed. The pattern is then a guess, and says so. */
static struct pattern guess_where_no_maker_is_named(struct pattern pattern)
{
    struct texts without = text_words("@other-makers");
    texts_add_all(&without, pattern.without);
    pattern.with = (struct texts){0};
    pattern.without = without;
    pattern.weight = WEIGHT_SYMPTOM;
    if (pattern.resort != RESORT_GENERAL)
        pattern.resort = RESORT_GUESS;
    pattern.event = EVENT_NONE;
    pattern.summary = format("%s This assumes a GPU of AMD's: the log names none.", pattern.summary);
    return pattern;
}

/* Adds the rows that are wanted, and then their guesses. */
static void add_with_guesses(struct patterns *all, struct patterns rows,
                             bool (*is_wanted)(const struct pattern *))
{
    const size_t first = all->count;
    add_by_weight(all, rows, is_wanted);
    const size_t end = all->count;
    for (size_t i = first; i < end; i++)
        if (all->items[i].or_no_maker) {
            const struct pattern guess = guess_where_no_maker_is_named(all->items[i]);
            *APPEND(*all) = guess;
        }
}

struct patterns patterns_all(void)
{
    const struct patterns rows = all_rows();
    struct patterns all = {0};
    add_with_guesses(&all, rows, is_specific);
    add_with_guesses(&all, rows, is_general);
    add_by_weight(&all, rows, is_clue);
    const struct texts of_defects = defects_phrases();
    EACH (phrase, of_defects)
        *APPEND(all) = (struct pattern){.phrase = *phrase};
    return all;
}

/* For a text that is known to be about ROCm. */
static struct patterns needing_no_with(struct patterns rows, bool (*is_wanted)(const struct pattern *))
{
    struct patterns wanted = {0};
    add_by_weight(&wanted, rows, is_wanted);
    EACH (pattern, wanted)
        pattern->with = (struct texts){0};
    return wanted;
}

struct patterns patterns_for_children(void)
{
    return needing_no_with(all_rows(), is_for_children);
}

struct patterns patterns_for_kernel(void)
{
    return needing_no_with(rows_of(tables_replace("patterns") ? "patterns" : "kernel_patterns"),
                           is_for_kernel);
}

struct patterns patterns_with_examples(void)
{
    struct patterns faults = {0};
    EACH_ITEM (row, tables_get_built_in("patterns")) {
        struct pattern pattern = pattern_of(row);
        pattern.example = json_get_text(row, "example");
        if (pattern_is_fault(&pattern) && text_or(pattern.example, NULL))
            *APPEND(faults) = pattern;
    }
    return faults;
}

bool pattern_is_fault(const struct pattern *pattern)
{
    return pattern->causes.count && pattern->causes.items[0] != CAUSE_HARMLESS_LOG_LINE;
}

const char *pattern_clause(const struct pattern *pattern, struct bindings values)
{
    const char *summary = prose_fill(pattern->summary, values);
    return text_ends(summary, ".") ? text_copy(summary, strlen(summary) - 1) : summary;
}

static bool compiles(const char *expression)
{
    regex_t regex;
    if (regcomp(&regex, expression, REG_EXTENDED | REG_ICASE) != 0)
        return false;
    regfree(&regex);
    return true;
}

struct texts patterns_mistakes(void)
{
    struct texts mistakes = {0};
    EACH_ROW (row, "patterns") {
        const struct pattern pattern = pattern_of(row);
        struct texts named = json_get_texts(row, "with");
        texts_add_all(&named, json_get_texts(row, "without"));
        row_check_names(row, json_get_text(row, "causes"), &mistakes);
        EACH (entry, named)
            if (**entry == '@' && !json_object_get(tables_get("phrase_lists"), *entry))
                texts_add(&mistakes, format("there is no list of phrases '%s'", *entry));
        if (json_object_get(row, "in_kernel") && pattern.event == EVENT_NONE)
            texts_add(&mistakes, format("the pattern '%s' has an unknown kind of event", pattern.phrase));
        if (json_object_get(row, "situation") && !pattern.situation)
            texts_add(&mistakes, format("the pattern '%s' has an unknown situation", pattern.phrase));
        if (pattern.regex && !compiles(pattern.regex))
            texts_add(&mistakes, format("'%s' is no regular expression", pattern.regex));
        if (pattern.weight > WEIGHT_CERTAIN || !is_usable(&pattern))
            texts_add(&mistakes, format("the pattern '%s' needs known causes, a summary and a weight from 1 "
                                        "to 3, or none of them",
                                        pattern.phrase));
    }
    return mistakes;
}
