#include "doctor/commands/explain/closest.h"

#include "doctor/commands/explain/last_lines.h"
#include "doctor/commands/explain/rules.h"
#include "doctor/formats/likeness.h"
#include "doctor/knowledge/expression.h"
#include "doctor/knowledge/references.h"

#include <string.h>

/* Below this, the closest pattern is seldom about the same fault. */
static const double LEAST_LIKENESS = 0.33;

/* Without a sign of failure, only trouble in so many lines at the very end counts. */
enum {
    LINES_OF_LAST_WORDS = 3
};

/* A line that tells of trouble, with the lines around it. */
struct passage {
    struct numbered_line line;
    const char *text;   /* the line with its neighbours */
    const char *before; /* all that is known to come before it */
};
struct passages LIST(struct passage);

/* `entry` is a phrase, or the name of a list of them. */
static bool mentions(const char *text, const char *entry)
{
    const struct texts phrases = phrases_of_entry(entry);
    EACH (phrase, phrases)
        if (strcasestr(text, *phrase))
            return true;
    return false;
}

static const char *join_lines(struct numbered_lines lines, size_t first, size_t end)
{
    struct texts texts = {0};
    for (size_t i = first; i < end && i < lines.count; i++)
        texts_add(&texts, lines.items[i].text);
    return texts_join(texts, "\n");
}

static struct passages passages_of(struct log log, struct numbered_lines last,
                                   const struct log_match *failure)
{
    struct passages passages = {0};
    const struct places places = last_lines_with_trouble(log, last);
    EACH (place, places)
        if (failure || *place + LINES_OF_LAST_WORDS >= last.count)
            *APPEND(passages) =
                (struct passage){.line = last.items[*place],
                                 .text = join_lines(last, *place ? *place - 1 : 0, *place + 2),
                                 .before = join_lines(last, 0, *place)};
    if (failure && last.count && failure->number < last.items[0].number)
        *APPEND(passages) = (struct passage){
            .line = {.text = failure->line, .number = failure->number}, .text = failure->line, .before = ""};
    return passages;
}

/* NULL if the pattern's `without` rules it out, or the line lacks a value that its words and its fix need. */
static const struct log_match *as_match(const struct pattern *pattern, struct passage passage,
                                        const char *ending)
{
    EACH (entry, pattern->without)
        if (mentions(ending, *entry))
            return NULL;
    struct log_match *match = NEW(struct log_match);
    *match = (struct log_match){.pattern = pattern,
                                .line = passage.line.text,
                                .before = passage.before,
                                .number = passage.line.number};
    struct expression expression = {.pattern = pattern};
    size_t from = 0;
    const bool has_values = expression_capture(&expression, match->line, &from, &match->values);
    expression_forget(&expression);
    return has_values && !is_users_own_mistake(match) ? match : NULL;
}

static struct likeness *likeness_of(struct patterns patterns)
{
    struct texts known = {0};
    EACH (pattern, patterns)
        texts_add(&known, format("%s\n%s\n%s", pattern->example, pattern->phrase, pattern->summary));
    return likeness_new(known);
}

const struct log_match *closest_match(struct log log, struct numbered_lines last,
                                      const struct log_match *failure)
{
    const char *ending = join_lines(last, 0, last.count);
    const struct passages passages = passages_of(log, last, failure);
    if (!passages.count || mentions(ending, "@other-makers"))
        return NULL;
    const struct patterns patterns = patterns_with_examples();
    struct likeness *likeness = likeness_of(patterns);
    const struct log_match *closest = NULL;
    double best = LEAST_LIKENESS;
    EACH (passage, passages) {
        const double *scores = likeness_to(likeness, passage->text);
        for (size_t i = 0; i < patterns.count; i++) {
            const struct log_match *match =
                scores[i] > best ? as_match(&patterns.items[i], *passage, ending) : NULL;
            if (match) {
                closest = match;
                best = scores[i];
            }
        }
    }
    return closest;
}

const char *line_of_example(const struct pattern *pattern)
{
    const struct texts lines = text_split(pattern->example, '\n');
    EACH (line, lines)
        if (strcasestr(*line, pattern->phrase))
            return text_trim(*line);
    return text_trim(lines.items[lines.count - 1]);
}
