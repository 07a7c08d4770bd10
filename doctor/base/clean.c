/* Makes outside text safe for a terminal and for JSON. */
#include "doctor/base/text.h"

#include <string.h>

/* The length of the printable, well-formed UTF-8 character at `text`, or 0. */
static size_t printable_length(const unsigned char *text)
{
    static const uint32_t least[] = {[2] = 0xa0, [3] = 0x800, [4] = 0x10000};
    if (*text < 0x80)
        return *text == '\n' || (*text >= ' ' && *text != 0x7f);
    size_t length = (size_t)__builtin_clz(~((unsigned)*text << 24));
    if (length < 2 || length > 4)
        return 0;
    uint32_t code = *text & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3fU);
    }
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= least[length] && code <= 0x10ffff && !surrogate ? length : 0;
}

const char *text_clean(const char *text)
{
    char *clean = pool_alloc(strlen(text) + 1);
    char *end = clean;
    while (*text) {
        size_t length = printable_length((const unsigned char *)text);
        if (length) {
            end = mempcpy(end, text, length);
            text += length;
        } else if (text[0] == '\033' && text[1] == '[') {
            text += 2 + strspn(text + 2, "0123456789;?");
            text += *text >= '@' && *text <= '~';
        } else {
            if (*text != '\r')
                *end++ = *text == '\t' ? ' ' : '?';
            text++;
        }
    }
    return clean;
}
