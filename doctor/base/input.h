/* Users' text files, as people save them: with a byte order mark, in UTF-16, with any line ends. */
#ifndef DOCTOR_BASE_INPUT_H
#define DOCTOR_BASE_INPUT_H

#include "doctor/base/json.h"

enum {
    MOST_INPUT_MIB = 1024
};

/* The file, or for "-" standard input, as UTF-8 without NULs; its bytes are not checked. Free it with free().
 * NULL with `*problem` if it cannot be read. */
char *input_read(const char *path, const char **problem);
/* One JSON document, which lasts until the end. */
const json_t *json_from_file(const char *path, const char **problem);

#endif
