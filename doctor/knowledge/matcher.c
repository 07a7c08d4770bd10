#include "doctor/knowledge/matcher.h"

#include "doctor/formats/pasted.h"
#include "doctor/formats/phrases.h"
#include "doctor/formats/wrapped.h"
#include "doctor/knowledge/expression.h"
#include "doctor/knowledge/references.h"

#include <string.h>
#include <sys/param.h>

enum {
    REACH = 1024,     /* of a longer line, this much on each side of a phrase is looked at */
    MOST_TRIES = 200, /* of a clue's expression: a long log says early what it ran on */
    MOST_VALUES = 64, /* that one clue remembers */
    LINES_REMEMBERED = 1024
};

/* Where the phrases of an entry of `with` or `without` stand among all that are sought. */
struct condition {
    const char *entry;
    size_t first, count;
};
struct conditions LIST(struct condition);

struct row {
    const struct pattern *pattern;
    struct expression expression;
    struct log matches;
    struct conditions with, without;
    size_t tries;
};

/* A row whose phrase is on the line. */
struct candidate {
    size_t row;
    size_t offset; /* of the phrase's end */
};

struct matcher {
    struct patterns patterns;
    struct row *rows;
    struct phrases *phrases; /* each row's own, then the conditions */
    size_t phrase_count;
    bool *seen;
    char *waiting; /* what has been fed and not searched, with room for two blocks */
    size_t waiting_length;
    struct ending *ending;               /* NULL if it is not wanted */
    bool has_sure_fault;                 /* so no row of a later resort will count */
    uint64_t texts;                      /* that have ended */
    uint64_t settled[LINES_REMEMBERED];  /* hashes of lines, which are not tried again when they recur */
    uint64_t searched[LINES_REMEMBERED]; /* the same for whole lines, in which no phrase is sought again */

    const char *text; /* the block */
    size_t length, counted;
    size_t searched_from;    /* the start of the line that phrases are sought in */
    uint64_t lines, offset;  /* before `counted`, and before the block */
    size_t start, end;       /* the line that phrases were last found on */
    struct candidate *found; /* the heaviest first, with room for every row */
    size_t found_count;
};

/* Whether a further line can add to what the row has found. */
static bool is_open(const struct row *row)
{
    const struct pattern *pattern = row->pattern;
    const bool must_not_miss = pattern->weight || pattern->event ||
                               bindings_value(pattern->values, PLACEHOLDER_CRASH) ||
                               texts_have(pattern->names, "crash");
    if (!must_not_miss && row->tries >= MOST_TRIES)
        return false;
    return row->matches.count < (pattern->each ? MOST_VALUES : 1);
}

static void count_lines(struct matcher *matcher, size_t end)
{
    for (const char *at; matcher->counted < end &&
                         (at = memchr(matcher->text + matcher->counted, '\n', end - matcher->counted));) {
        matcher->counted = (size_t)(at - matcher->text) + 1;
        matcher->lines++;
    }
}

/* Copies the line up to `end`, with one space for each run of them, as the phrases are matched. Gives its
 * length. */
static size_t copy_line(const struct matcher *matcher, size_t end, char *line)
{
    size_t length = 0;
    bool after_space = true;
    for (size_t i = matcher->start; i < end; i++) {
        const bool space = matcher->text[i] == ' ' || matcher->text[i] == '\t';
        if (!space || !after_space)
            line[length++] = (char)(space ? ' ' : matcher->text[i]);
        after_space = space;
    }
    line[length] = '\0';
    return length;
}

/* Gives whether the line has been met before, perhaps at another time of day. */
static bool recurs(const struct matcher *matcher, uint64_t *hashes, size_t start, size_t end)
{
    const uint64_t hash = pasted_line_hash(matcher->text + start, end - start) + matcher->texts;
    uint64_t *known = &hashes[hash % LINES_REMEMBERED];
    const bool same = *known == hash;
    *known = hash;
    return same;
}

static bool is_remembered(const struct row *row, struct bindings values)
{
    EACH (match, row->matches) {
        bool same = true;
        EACH (binding, values)
            same &= text_is(binding->value, bindings_value(match->values, binding->name));
        if (same)
            return true;
    }
    return false;
}

static void remember(struct matcher *matcher, struct candidate candidate, const char *line)
{
    struct row *row = &matcher->rows[candidate.row];
    const size_t before = MIN(matcher->start, (size_t)REACH);
    char up_to_phrase[(2 * REACH) + 1];
    for (size_t from = 0; is_open(row) && from < strlen(line);) {
        struct bindings values = {0};
        if (!expression_capture(&row->expression, line, &from, &values))
            return;
        if (is_remembered(row, values))
            continue;
        *APPEND(row->matches) = (struct log_match){
            .pattern = row->pattern,
            .line = text_trim(line),
            .column = copy_line(matcher, candidate.offset, up_to_phrase),
            .before =
                row->pattern->weight ? text_copy(matcher->text + matcher->start - before, before) : NULL,
            .number = matcher->lines + 1,
            .offset = matcher->offset + matcher->start,
            .values = values};
    }
}

/* The heaviest row that matches takes the line from the others, unless it has conditions, which are not known
 * yet. */
static void settle_line(struct matcher *matcher)
{
    char line[(2 * REACH) + 1];
    size_t last_open = 0;
    for (size_t i = 0; i < matcher->found_count; i++)
        if (is_open(&matcher->rows[matcher->found[i].row]))
            last_open = i + 1;
    matcher->found_count = 0;
    if (!last_open || recurs(matcher, matcher->settled, matcher->start, matcher->end))
        return;
    copy_line(matcher, matcher->end, line);
    count_lines(matcher, matcher->start);
    bool taken = false;
    bool explained = false;
    for (size_t i = 0; i < last_open; i++) {
        struct row *row = &matcher->rows[matcher->found[i].row];
        const struct pattern *pattern = row->pattern;
        if ((taken && pattern->weight) || (explained && pattern->unless_explained))
            continue;
        if (expression_matches(&row->expression, line)) {
            remember(matcher, matcher->found[i], line);
            const bool is_sure = !pattern->with.count && !pattern->without.count;
            const bool is_fault = pattern_is_fault(pattern);
            /* A fault whose conditions may yet fail must not hide that the line shows a failure. */
            if (pattern->weight)
                explained |= is_sure || !is_fault;
            if (is_fault && is_sure && pattern->resort == RESORT_FIRST)
                matcher->has_sure_fault = true;
            taken |= is_sure;
        }
        row->tries++;
    }
}

static void find_line(struct matcher *matcher, size_t offset)
{
    const char *phrase = matcher->text + offset;
    const char *start = phrase - MIN(offset, (size_t)REACH);
    const char *end = phrase + MIN(matcher->length - offset, (size_t)REACH);
    for (const char *line_end = "\n\r"; *line_end; line_end++) {
        const char *before = memrchr(start, *line_end, (size_t)(phrase - start));
        const char *after = memchr(phrase, *line_end, (size_t)(end - phrase));
        start = before ? before + 1 : start;
        end = after ? after : end;
    }
    matcher->start = (size_t)(start - matcher->text);
    matcher->end = (size_t)(end - matcher->text);
}

/* Gives whether the phrase is still of use. A row with a weight is, to take lines from lighter ones, as long
 * as it can count.
 */
static bool take_phrase(void *context, size_t phrase, size_t column)
{
    struct matcher *matcher = context;
    const size_t offset = matcher->searched_from + column;
    matcher->seen[phrase] = true;
    if (phrase >= matcher->patterns.count ||
        (matcher->has_sure_fault && matcher->rows[phrase].pattern->resort != RESORT_FIRST))
        return false;
    if (!matcher->found_count || offset >= matcher->end) {
        settle_line(matcher);
        find_line(matcher, offset);
    }
    size_t at = 0;
    while (at < matcher->found_count && matcher->found[at].row < phrase)
        at++;
    const bool known = at < matcher->found_count && matcher->found[at].row == phrase;
    if (!known) {
        memmove(&matcher->found[at + 1], &matcher->found[at],
                (matcher->found_count++ - at) * sizeof *matcher->found);
        matcher->found[at] = (struct candidate){.row = phrase, .offset = offset};
    }
    return matcher->rows[phrase].pattern->weight || is_open(&matcher->rows[phrase]);
}

/* Whether the line from `start` to `end` is a copy of the one before it, which begins at `previous`. */
static bool is_copy(const char *text, size_t previous, size_t start, size_t end)
{
    return start - previous == end - start + 1 && memcmp(text + previous, text + start, end - start) == 0;
}

/* Long logs mostly repeat themselves. A hash takes a fraction of the time of a search, and a comparison a
 * fraction of that. */
static void search_new_lines(struct matcher *matcher)
{
    const char *text = matcher->text;
    for (size_t start = 0, previous = 0; start < matcher->length;) {
        const char *line_end = memchr(text + start, '\n', matcher->length - start);
        const size_t end = line_end ? (size_t)(line_end - text) : matcher->length;
        matcher->searched_from = start;
        if (!is_copy(text, previous, start, end) && !recurs(matcher, matcher->searched, start, end))
            phrases_search(matcher->phrases, text + start, end - start, take_phrase, matcher);
        previous = start;
        start = end + 1;
    }
}

static void search(struct matcher *matcher, char *text, size_t length)
{
    length = wrapped_join(text, length);
    text[length] = '\0';
    matcher->text = text;
    matcher->length = pasted_clean(text, length);
    matcher->counted = 0;
    search_new_lines(matcher);
    settle_line(matcher);
    count_lines(matcher, matcher->length);
    matcher->offset += matcher->length;
    if (matcher->ending)
        ending_add(matcher->ending, text, matcher->length, matcher->lines);
}

static bool any_seen(const struct matcher *matcher, struct conditions conditions)
{
    EACH (condition, conditions)
        if (memchr(matcher->seen + condition->first, true, condition->count))
            return true;
    return false;
}

/* Searches the whole lines that wait. Of a line that is longer than a block, the end is searched again with
 * what follows it. */
static void search_waiting(struct matcher *matcher)
{
    static char rest[MATCHER_BLOCK];
    char *text = matcher->waiting;
    const size_t length = matcher->waiting_length;
    const char *last_break = memrchr(text, '\n', length);
    size_t searched = last_break ? (size_t)(last_break - text) + 1 : 0;
    size_t kept = length - searched;
    if (kept >= MATCHER_BLOCK) {
        searched = length;
        kept = REACH;
    }
    memcpy(rest, text + length - kept, kept);
    search(matcher, text, searched);
    memcpy(text, rest, kept);
    matcher->waiting_length = kept;
}

void matcher_keep_ending(struct matcher *matcher, struct ending *ending)
{
    matcher->ending = ending;
}

char *matcher_room(struct matcher *matcher)
{
    return matcher->waiting + matcher->waiting_length;
}

void matcher_take(struct matcher *matcher, size_t length)
{
    matcher->waiting_length += length;
    if (matcher->waiting_length >= MATCHER_BLOCK)
        search_waiting(matcher);
}

void matcher_feed(struct matcher *matcher, const char *bytes, size_t length)
{
    while (length) {
        const size_t taken = MIN(length, (size_t)MATCHER_BLOCK);
        memcpy(matcher_room(matcher), bytes, taken);
        matcher_take(matcher, taken);
        bytes += taken;
        length -= taken;
    }
}

uint64_t matcher_next_file(struct matcher *matcher)
{
    matcher_feed(matcher, "\n", 1);
    search_waiting(matcher);
    return matcher->lines;
}

/* Adds the entry's phrases to those that are sought. Hundreds of rows name the same list, which is added
 * once. */
static struct condition seek(const char *entry, struct conditions *lists, struct texts *phrases)
{
    const bool is_list = *entry == '@';
    for (size_t i = 0; is_list && i < lists->count; i++)
        if (text_is(lists->items[i].entry, entry))
            return lists->items[i];
    const struct texts own = phrases_of_entry(entry);
    const struct condition condition = {.entry = entry, .first = phrases->count, .count = own.count};
    texts_add_all(phrases, own);
    if (is_list)
        *APPEND(*lists) = condition;
    return condition;
}

struct matcher *matcher_new(struct patterns patterns)
{
    struct matcher *matcher = NEW(struct matcher);
    struct texts phrases = {0};
    struct conditions lists = {0};
    matcher->patterns = patterns;
    matcher->rows = pool_alloc(patterns.count * sizeof *matcher->rows);
    matcher->found = pool_alloc(patterns.count * sizeof *matcher->found);
    EACH (pattern, patterns)
        texts_add(&phrases, pattern->phrase);
    EACH (pattern, patterns) {
        struct row *row = &matcher->rows[pattern - patterns.items];
        *row = (struct row){.pattern = pattern, .expression = {.pattern = pattern}};
        EACH (entry, pattern->with)
            *APPEND(row->with) = seek(*entry, &lists, &phrases);
        EACH (entry, pattern->without)
            *APPEND(row->without) = seek(*entry, &lists, &phrases);
    }
    matcher->phrases = phrases_compile(phrases);
    matcher->phrase_count = phrases.count;
    matcher->seen = pool_alloc(phrases.count);
    matcher->waiting = pool_alloc((2 * MATCHER_BLOCK) + 1);
    return matcher;
}

static bool meets_conditions(const struct matcher *matcher, const struct row *row)
{
    return (!row->with.count || any_seen(matcher, row->with)) && !any_seen(matcher, row->without);
}

static bool line_is_taken(struct log log, const struct log_match *match)
{
    EACH (heavier, log)
        if (match->pattern->weight && heavier->offset == match->offset)
            return true;
    return false;
}

struct log matcher_end_text(struct matcher *matcher)
{
    struct log log = {0};
    search(matcher, matcher->waiting, matcher->waiting_length);
    for (struct row *row = matcher->rows; row < matcher->rows + matcher->patterns.count; row++) {
        EACH (match, row->matches)
            if (meets_conditions(matcher, row) && !line_is_taken(log, match))
                *APPEND(log) = *match;
        row->matches = (struct log){0};
        row->tries = 0;
    }
    phrases_want_all(matcher->phrases);
    matcher->texts++;
    matcher->has_sure_fault = false;
    memset(matcher->seen, false, matcher->phrase_count);
    matcher->lines = matcher->offset = matcher->waiting_length = 0;
    return log;
}

struct log matcher_finish(struct matcher *matcher)
{
    const struct log log = matcher_end_text(matcher);
    for (struct row *row = matcher->rows; row < matcher->rows + matcher->patterns.count; row++)
        expression_forget(&row->expression);
    return log;
}

const struct log_match *match_child_output(const char *output)
{
    if (!text_or(output, NULL))
        return NULL;
    struct matcher *matcher = matcher_new(patterns_for_children());
    matcher_feed(matcher, output, strlen(output));
    const struct log log = matcher_finish(matcher);
    EACH (match, log)
        if (match->pattern->causes.count)
            return match;
    return NULL;
}

void matcher_assume_rocm(struct matcher *matcher)
{
    const char *line = "\nlibamdhip64\n";
    matcher_feed(matcher, line, strlen(line));
}

const struct log_match *match_program_output(const char *output)
{
    struct matcher *matcher = matcher_new(patterns_all());
    matcher_feed(matcher, output, strlen(output));
    matcher_assume_rocm(matcher);
    const struct log log = matcher_finish(matcher);
    EACH (match, log)
        if (match->pattern->weight >= WEIGHT_LIKELY && pattern_is_fault(match->pattern))
            return match;
    return NULL;
}
