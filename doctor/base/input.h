/* Users' text files, as people save them: with a byte order mark, or in UTF-16. */
#ifndef DOCTOR_BASE_INPUT_H
#define DOCTOR_BASE_INPUT_H

#include "doctor/base/json.h"

enum {
    INPUT_BLOCK = 96 << 10,
    MOST_DOCUMENT_MIB = 64
};

struct input {
    const char *problem; /* why it could not be read to its end */
    int fd, order;
    bool ended;
    size_t waiting;
    unsigned char raw[INPUT_BLOCK / 3 * 2];
};

/* "-" is standard input. */
void input_open(struct input *input, const char *path);
/* Gives up to INPUT_BLOCK bytes, which are meant as UTF-8 and not checked; 0 at the end. */
size_t input_next(struct input *input, char *text);
void input_close(struct input *input);

/* One JSON document, which lasts until the end; or NULL with `*problem`. */
const json_t *json_from_file(const char *path, const char **problem);

#endif
