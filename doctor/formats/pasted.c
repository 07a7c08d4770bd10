#include "doctor/formats/pasted.h"

#include "doctor/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    ESCAPE = 27,
    NOTHING = -1,
    LONGEST_SEPARATOR = 4 /* a backslash in a string within a string */
};

/* The first bytes of all that is replaced. */
#define SPECIAL "\\&#\033^\xe2\xc2\xef"

static const struct {
    const char *text;
    int byte;
} SPELLINGS[] = {
    {"\\n", '\r'},
    {"\\r", '\r'},
    {"\\t", ' '},
    {"\\e[", ESCAPE},
    {"\\033[", ESCAPE},
    {"^[[", ESCAPE},
    {"\033[", ESCAPE},
    /* tput sgr0 chooses the character set before it resets the colour. */
    {"\033(B", NOTHING},
    {"\\e(B", NOTHING},
    {"\\033(B", NOTHING},
    {"\\x1b(B", NOTHING},
    {"\\u001b(B", NOTHING},
    {"^[(B", NOTHING},
    /* rsyslog writes control characters in octal. */
    {"#012", '\r'},
    {"#015", '\r'},
    {"#011", ' '},
    {"#033[", ESCAPE},
    {"#033(B", NOTHING},
    {"&quot;", '"'},
    {"&#34;", '"'},
    {"&#39;", '\''},
    {"&#x27;", '\''},
    {"&apos;", '\''},
    {"&lt;", '<'},
    {"&gt;", '>'},
    {"&amp;", '&'},
    {"&nbsp;", ' '},
    {"\u2018", '\''},
    {"\u2019", '\''},
    {"\u201c", '"'},
    {"\u201d", '"'},
    {"\u00a0", ' '},
    {"\ufeff", NOTHING},
    /* What a terminal's escape turns into on its way through a web form. */
    {"\u241b[", ESCAPE},
    {"\ufffd[", ESCAPE},
};

/* For "\x1b" and "\u001b". Gives their length, or 0 for anything else. */
static size_t numbered_at(const char *text, int *byte)
{
    const char *digits = text_without_prefix(text, text[1] == 'x' ? "\\x" : "\\u00");
    if (digits == text || *digits < '0' || *digits > '7' || !isxdigit((unsigned char)digits[1]))
        return 0;
    *byte = (int)strtol((char[]){digits[0], digits[1], 0}, NULL, 16);
    if (*byte == '\n' || *byte == '\0')
        *byte = '\r';
    const char *end = *byte == ESCAPE ? text_without_prefix(digits + 2, "[") : digits + 2;
    return (size_t)(end - text);
}

/* Gives how many bytes stand for `*byte`. For ESCAPE they include the bracket after it. */
static size_t spelt_at(const char *text, int *byte)
{
    for (size_t i = 0; i < LENGTH(SPELLINGS); i++)
        if (*text == *SPELLINGS[i].text && text[1] == SPELLINGS[i].text[1] &&
            text_starts(text, SPELLINGS[i].text)) {
            *byte = SPELLINGS[i].byte;
            return strlen(SPELLINGS[i].text);
        }
    const size_t numbered = numbered_at(text, byte);
    if (numbered)
        return numbered;
    if (*text == '\\' && text[1] && strchr("\"'/_*`[]()<>#", text[1])) {
        *byte = (unsigned char)text[1];
        return 2;
    }
    /* Of a doubled backslash the second may begin an escape itself. */
    *byte = text_starts(text, "\\\\") ? NOTHING : (unsigned char)*text;
    return 1;
}

/* How a line writes the paths of Windows: with one backslash, or with two inside a string. */
struct separator {
    size_t length;
    const char *line_end;
};

/* Whether the backslashes between `before` and `after` cannot be an escape, as in C:\tmp or venv\Lib. */
static bool is_surely_in_path(const char *start, const char *before, const char *after)
{
    const size_t known = (size_t)(before - start);
    const bool follows_drive = known >= 2 && before[-1] == ':' && before[-2] >= 'C' && before[-2] <= 'Z' &&
                               (known == 2 || !isalnum((unsigned char)before[-3]));
    const bool starts_name = isalpha((unsigned char)after[0]) && isalpha((unsigned char)after[1]);
    return starts_name && (follows_drive || !strchr("nrtexu", after[0]));
}

/* Once a line has shown a path, "\tools" and "\nodes" in it are folders too. Gives how many backslashes at
 * `from` stand between folders, or 0. `start` to `to` is the text before them. */
static size_t separator_at(struct separator *known, const char *start, const char *to, const char *from)
{
    size_t run = 0;
    while (run <= LONGEST_SEPARATOR && from[run] == '\\')
        run++;
    if (!run || run > LONGEST_SEPARATOR)
        return 0;
    if (from >= known->line_end && is_surely_in_path(start, to, from + run))
        *known = (struct separator){.length = run, .line_end = strchrnul(from, '\n')};
    if (from < known->line_end && run == known->length)
        return run;
    /* "\rocblas" is a folder on any line, but too like an escape to say that the line has paths. */
    return from[1] == 'r' && from[2] >= 'a' && from[2] <= 'z' ? 1 : 0;
}

size_t pasted_clean(char *text, size_t length)
{
    struct separator separator = {.line_end = text};
    char *to = text;
    for (const char *from = text, *end = text + length; from < end;) {
        const size_t plain = strcspn(from, SPECIAL);
        if (to != from)
            memmove(to, from, plain);
        to += plain;
        from += plain;
        const size_t backslashes = separator_at(&separator, text, to, from);
        if (backslashes) {
            *to++ = '\\';
            from += backslashes;
            continue;
        }
        int byte = NOTHING;
        from += from < end && *from ? spelt_at(from, &byte) : 1;
        if (byte == ESCAPE) {
            from = text_after_colour_code(from);
        } else if (byte != NOTHING) {
            *to++ = (char)byte;
        }
    }
    *to = '\0';
    return (size_t)(to - text);
}

/* The two products do not wait for each other. */
static uint64_t mix(uint64_t hash, const uint64_t words[2])
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    const uint64_t other_odd = 0xc2b2ae3d27d4eb4f;
    const unsigned half = 32;
    const uint64_t second = words[1] * other_odd;
    hash = ((hash ^ words[0]) * golden_ratio) + (second ^ (second >> half));
    return hash ^ (hash >> half);
}

static uint64_t add_to_hash(uint64_t hash, const char *bytes, size_t length)
{
    uint64_t words[2];
    const size_t step = sizeof words;
    for (; length >= step; bytes += step, length -= step) {
        memcpy(words, bytes, step);
        hash = mix(hash, words);
    }
    uint64_t last[2] = {0};
    memcpy(last, bytes, length);
    return mix(hash, last);
}

uint64_t pasted_line_hash(const char *line, size_t length)
{
    const size_t latest_start = 32;
    const size_t shortest_time = strlen("12:00:00");
    size_t start = 0;
    size_t end = 0;
    for (; end < length && start < latest_start; end++) {
        if (isdigit((unsigned char)line[end]) || line[end] == ':' || line[end] == '.' || line[end] == ',')
            continue;
        if (end - start >= shortest_time)
            return add_to_hash(add_to_hash(1, line, start), line + end, length - end);
        start = end + 1;
    }
    return add_to_hash(1, line, length);
}
