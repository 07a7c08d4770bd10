#include "doctor/probe/log.h"

#include "doctor/base/input.h"
#include "doctor/formats/pasted.h"
#include "doctor/formats/phrases.h"

#include <regex.h>
#include <string.h>

/* Of a longer line, this much on each side of a phrase is looked at. */
enum {
    REACH = 1024,
    MOST_GROUPS = 8,
    MOST_ON_A_LINE = 32
};

struct row {
    struct sighting_in_log first;
    size_t conditions; /* the index of its first phrase of `with`, which those of `without` follow */
    regex_t regex;
    bool compiled;
};

struct log_reader {
    struct patterns patterns;
    struct row *rows;
    struct phrases *phrases; /* each row's own, then the conditions */
    size_t phrase_count;
    bool *seen;

    const char *text; /* the block */
    size_t length, counted;
    uint64_t lines, offset;                    /* before `counted`, and before the block */
    size_t start, end;                         /* the line that phrases were last found on */
    size_t found[MOST_ON_A_LINE], found_count; /* those rows, the heaviest first */
};

static bool matches(struct row *row, const char *line, bool keep)
{
    const struct pattern *pattern = row->first.pattern;
    regmatch_t groups[MOST_GROUPS];
    if (!pattern->regex)
        return true;
    row->compiled = row->compiled || regcomp(&row->regex, pattern->regex, REG_EXTENDED | REG_ICASE) == 0;
    /* Finding the groups is by far the slower. */
    if (!row->compiled || regexec(&row->regex, line, 0, NULL, 0) != 0 ||
        (keep && regexec(&row->regex, line, MOST_GROUPS, groups, 0) != 0))
        return false;
    for (size_t i = 1; keep && i <= pattern->names.count && i < MOST_GROUPS; i++)
        if (groups[i].rm_so >= 0)
            *APPEND(row->first.values) = (struct binding){
                pattern->names.items[i - 1],
                text_clean(text_copy(line + groups[i].rm_so, (size_t)(groups[i].rm_eo - groups[i].rm_so)))};
    return true;
}

static void count_lines(struct log_reader *reader, size_t end)
{
    for (const char *at; reader->counted < end &&
                         (at = memchr(reader->text + reader->counted, '\n', end - reader->counted));) {
        reader->counted = (size_t)(at - reader->text) + 1;
        reader->lines++;
    }
}

/* With one space for each run of them, as the phrases are matched. */
static void copy_line(const struct log_reader *reader, char *to)
{
    bool after_space = false;
    for (size_t i = reader->start; i < reader->end; i++) {
        const bool space = reader->text[i] == ' ' || reader->text[i] == '\t';
        if (!space || !after_space)
            *to++ = (char)(space ? ' ' : reader->text[i]);
        after_space = space;
    }
    *to = '\0';
}

/* The heaviest row that matches takes the line from the others, unless it has conditions, which are not known
 * yet. */
static void settle_line(struct log_reader *reader)
{
    char line[(2 * REACH) + 1];
    size_t last_new = 0;
    for (size_t i = 0; i < reader->found_count; i++)
        last_new = reader->rows[reader->found[i]].first.line ? last_new : i + 1;
    reader->found_count = 0;
    if (!last_new)
        return;
    copy_line(reader, line);
    count_lines(reader, reader->start);
    bool taken = false;
    for (size_t i = 0; i < last_new; i++) {
        struct row *row = &reader->rows[reader->found[i]];
        const struct pattern *pattern = row->first.pattern;
        if ((taken && pattern->weight) || !matches(row, line, !row->first.line))
            continue;
        if (!row->first.line)
            row->first = (struct sighting_in_log){pattern, text_trim(line), reader->lines + 1,
                                                  reader->offset + reader->start, row->first.values};
        taken |= !pattern->with.count && !pattern->without.count;
    }
}

static bool ends_line(char byte)
{
    return byte == '\n' || byte == '\r';
}

static void take_phrase(void *context, size_t phrase, size_t offset)
{
    struct log_reader *reader = context;
    reader->seen[phrase] = true;
    if (phrase >= reader->patterns.count)
        return;
    if (!reader->found_count || offset >= reader->end) {
        settle_line(reader);
        for (reader->start = offset; reader->start > 0 && offset - reader->start < REACH &&
                                     !ends_line(reader->text[reader->start - 1]);)
            reader->start--;
        for (reader->end = offset; reader->end < reader->length && reader->end - offset < REACH &&
                                   !ends_line(reader->text[reader->end]);)
            reader->end++;
    }
    size_t at = 0;
    while (at < reader->found_count && reader->found[at] < phrase)
        at++;
    if (reader->found_count == MOST_ON_A_LINE || (at < reader->found_count && reader->found[at] == phrase))
        return;
    memmove(&reader->found[at + 1], &reader->found[at], (reader->found_count++ - at) * sizeof *reader->found);
    reader->found[at] = phrase;
}

static void search(struct log_reader *reader, char *text, size_t length)
{
    text[length] = '\0';
    reader->text = text;
    reader->length = pasted_clean(text, length);
    reader->counted = 0;
    phrases_search(reader->phrases, text, reader->length, take_phrase, reader);
    settle_line(reader);
    count_lines(reader, reader->length);
    reader->offset += reader->length;
}

/* Whole lines at a time. Of a line that is longer than a block, the end is searched again with what follows
 * it. */
static void search_all(struct log_reader *reader, struct input *input)
{
    char *text = pool_alloc((2 * INPUT_BLOCK) + 1);
    char *rest = pool_alloc(INPUT_BLOCK);
    size_t length = 0;
    for (size_t got; (got = input_next(input, text + length));) {
        length += got;
        const char *last = memrchr(text, '\n', length);
        size_t whole = last ? (size_t)(last - text) + 1 : 0;
        const bool too_long = length - whole >= INPUT_BLOCK;
        const size_t kept = too_long ? REACH : length - whole;
        memcpy(rest, text + length - kept, kept);
        search(reader, text, too_long ? length : whole);
        memcpy(text, rest, kept);
        length = kept;
    }
    search(reader, text, length);
}

static bool any_seen(const struct log_reader *reader, size_t first, size_t count)
{
    return count && memchr(reader->seen + first, true, count);
}

struct log_reader *log_reader_new(void)
{
    struct log_reader *reader = NEW(struct log_reader);
    struct texts phrases = {0};
    reader->patterns = patterns_all();
    reader->rows = pool_alloc(reader->patterns.count * sizeof *reader->rows);
    EACH (pattern, reader->patterns)
        texts_add(&phrases, pattern->phrase);
    EACH (pattern, reader->patterns) {
        reader->rows[pattern - reader->patterns.items] = (struct row){{pattern}, phrases.count};
        EACH (phrase, pattern->with)
            texts_add(&phrases, *phrase);
        EACH (phrase, pattern->without)
            texts_add(&phrases, *phrase);
    }
    reader->phrases = phrases_compile(phrases);
    reader->phrase_count = phrases.count;
    return reader;
}

const char *log_read(struct log_reader *reader, const char *path, struct log *log)
{
    struct input *input = NEW(struct input);
    struct row *end = reader->rows + reader->patterns.count;
    reader->seen = pool_alloc(reader->phrase_count);
    reader->lines = reader->offset = 0;
    for (struct row *row = reader->rows; row < end; row++)
        row->first = (struct sighting_in_log){row->first.pattern};
    input_open(input, path);
    search_all(reader, input);
    input_close(input);
    for (const struct row *row = reader->rows; row < end; row++) {
        const struct pattern *pattern = row->first.pattern;
        bool counts = row->first.line &&
                      (!pattern->with.count || any_seen(reader, row->conditions, pattern->with.count)) &&
                      !any_seen(reader, row->conditions + pattern->with.count, pattern->without.count);
        EACH (heavier, *log)
            counts &= !pattern->weight || heavier->offset != row->first.offset;
        if (counts)
            *APPEND(*log) = row->first;
    }
    return input->problem;
}
