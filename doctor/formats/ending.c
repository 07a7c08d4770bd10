#include "doctor/formats/ending.h"

#include <string.h>
#include <sys/param.h>

void ending_add(struct ending *ending, const char *piece, size_t length, uint64_t line_ends)
{
    const size_t added = MIN(length, (size_t)ENDING_BYTES);
    const size_t kept = MIN(ending->length, ENDING_BYTES - added);
    memmove(ending->bytes, ending->bytes + ending->length - kept, kept);
    memcpy(ending->bytes + kept, piece + length - added, added);
    ending->length = kept + added;
    ending->line_ends = line_ends;
}

struct numbered_lines ending_lines(const struct ending *ending)
{
    struct numbered_lines lines = {0};
    const struct texts of_file = text_split(text_copy(ending->bytes, ending->length), '\n');
    uint64_t number = ending->line_ends + 1 - of_file.count;
    EACH (whole, of_file) {
        number++;
        const struct texts parts = text_split(*whole, '\r');
        EACH (part, parts) {
            const char *text = text_trim(*part);
            if (*text)
                *APPEND(lines) = (struct numbered_line){.text = text, .number = number};
        }
    }
    return lines;
}
