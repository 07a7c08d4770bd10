/* Writes a file so that no reader ever sees half of it. */
#ifndef DOCTOR_BASE_REPLACE_H
#define DOCTOR_BASE_REPLACE_H

#include "doctor/base/text.h"

/* Gives NULL, or why not; the earlier file then stays. What is no plain file, such as a pipe, is just written
 * to. */
const char *file_replace(const char *path, const char *text);
const char *file_append(const char *path, const char *text);

#endif
