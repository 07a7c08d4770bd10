/* Keeps the end of a text that arrives in pieces. */
#ifndef DOCTOR_FORMATS_ENDING_H
#define DOCTOR_FORMATS_ENDING_H

#include "doctor/base/text.h"

enum {
    ENDING_BYTES = 4 << 10
};

/* It starts as all zeros. */
struct ending {
    char bytes[ENDING_BYTES];
    size_t length;
    uint64_t line_ends; /* in the whole text */
};

struct numbered_line {
    const char *text;
    uint64_t number; /* in the whole text, from 1 */
};
struct numbered_lines LIST(struct numbered_line);

/* `line_ends` counts every '\n' of the text, up to the end of this piece. */
void ending_add(struct ending *ending, const char *piece, size_t length, uint64_t line_ends);
/* The lines that are not empty, trimmed. The first may have lost its start. A '\r' also ends a line, and the
 * next then has the same number. */
struct numbered_lines ending_lines(const struct ending *ending);

#endif
