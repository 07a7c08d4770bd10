#include "doctor/commands/explain/last_lines.h"

#include "doctor/base/halt.h"
#include "doctor/knowledge/expression.h"
#include "doctor/knowledge/tables.h"

#include <regex.h>
#include <string.h>

/* Compiles one of the table's lists of expressions into one that matches where any of them does. */
static void compile(regex_t *regex, const char *name, int flags)
{
    const struct texts any = json_get_texts(tables_get_built_in("last_lines"), name);
    if (regcomp(regex, texts_join(any, "|"), REG_EXTENDED | REG_NOSUB | flags) != 0)
        halt("an expression of the built-in table last_lines does not compile");
}

static bool has_wording(struct numbered_line line, const regex_t *regex)
{
    return regexec(regex, line.text, 0, NULL, 0) == 0;
}

static bool fits(const struct pattern *pattern, const char *line)
{
    struct expression expression = {.pattern = pattern};
    const bool matches = strcasestr(line, pattern->phrase) && expression_matches(&expression, line);
    expression_forget(&expression);
    return matches;
}

/* The log has only the first line that each pattern matches, and a later one may be of the same kind. */
static bool is_known_as_harmless(struct log log, struct numbered_line line)
{
    EACH (match, log)
        if (match->pattern->weight && !pattern_is_fault(match->pattern) &&
            (match->number == line.number || fits(match->pattern, line.text)))
            return true;
    return false;
}

static struct places places_of(struct log log, struct numbered_lines last, const char *name, int flags)
{
    struct places places = {0};
    regex_t wanted;
    regex_t innocent;
    compile(&wanted, name, flags);
    compile(&innocent, "innocent", REG_ICASE);
    EACH (line, last)
        if (has_wording(*line, &wanted) && !has_wording(*line, &innocent) &&
            !is_known_as_harmless(log, *line))
            *APPEND(places) = (size_t)(line - last.items);
    regfree(&innocent);
    regfree(&wanted);
    return places;
}

const struct log_match *last_lines_failure(struct log log, struct numbered_lines last)
{
    const struct places places = places_of(log, last, "failure", 0);
    if (!places.count)
        return NULL;
    const struct numbered_line line = last.items[places.items[0]];
    struct log_match *match = NEW(struct log_match);
    *match = (struct log_match){.line = line.text, .number = line.number};
    return match;
}

struct places last_lines_with_trouble(struct log log, struct numbered_lines last)
{
    return places_of(log, last, "trouble", REG_ICASE);
}
