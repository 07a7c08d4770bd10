#include "doctor/formats/pasted.h"

#include "doctor/base/text.h"

#include <stdlib.h>
#include <string.h>

enum {
    ESCAPE = 27,
    NOTHING = -1
};

/* The first bytes of all that is replaced. */
#define SPECIAL "\\&\033^\xe2\xc2\xef"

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

/* Gives how many bytes stand for `*byte`. For ESCAPE they include the bracket after it. */
static size_t spelt_at(const char *text, int *byte)
{
    /* Not an escape, but a folder of Windows, such as \rocblas. */
    const bool folder = text[0] == '\\' && text[1] == 'r' && text[2] >= 'a' && text[2] <= 'z';
    for (size_t i = 0; i < LENGTH(SPELLINGS) && !folder; i++)
        if (*text == *SPELLINGS[i].text && text[1] == SPELLINGS[i].text[1] &&
            text_starts(text, SPELLINGS[i].text)) {
            *byte = SPELLINGS[i].byte;
            return strlen(SPELLINGS[i].text);
        }
    const size_t lead = text_starts(text, "\\u00") ? 4 : 2;
    if ((lead == 4 || text_starts(text, "\\x")) && text[lead] >= '0' && text[lead] <= '7' && text[lead + 1] &&
        strchr("0123456789abcdefABCDEF", text[lead + 1])) {
        *byte = (int)strtol((char[]){text[lead], text[lead + 1], 0}, NULL, 16);
        *byte = *byte == '\n' || !*byte ? '\r' : *byte;
        return lead + 2 + (*byte == ESCAPE && text[lead + 2] == '[');
    }
    const bool escaped = *text == '\\' && text[1] && strchr("\"'/_*`[]()<>#", text[1]);
    /* Of a doubled backslash the second may begin an escape itself. */
    *byte = *text == '\\' && text[1] == '\\' ? NOTHING : (unsigned char)text[escaped];
    return 1 + (size_t)escaped;
}

size_t pasted_clean(char *text, size_t length)
{
    char *to = text;
    for (const char *from = text, *end = text + length; from < end;) {
        const size_t plain = strcspn(from, SPECIAL);
        if (to != from)
            memmove(to, from, plain);
        to += plain;
        from += plain;
        int byte = NOTHING;
        from += from < end && *from ? spelt_at(from, &byte) : 1;
        if (byte == ESCAPE) {
            from += strspn(from, "0123456789;?");
            from += *from >= '@' && *from <= '~';
        } else if (byte != NOTHING) {
            *to++ = (char)byte;
        }
    }
    *to = '\0';
    return (size_t)(to - text);
}
