/* jansson, with values as the doctor has them: any bytes as text, and NULL or 0 for "unknown". */
#ifndef DOCTOR_BASE_JSON_H
#define DOCTOR_BASE_JSON_H

#include "doctor/base/text.h"

#include <jansson.h>

/* Cleaned text, or null for NULL. */
json_t *json_text(const char *text);
json_t *json_texts(struct texts texts);
/* The number, or null for 0. */
json_t *json_known(uint64_t number);

/* The value on one line, in the pool. Takes it over. */
const char *json_line(json_t *value);

/* A member as a copy in the pool, or NULL if it is not a string. */
const char *json_get_text(const json_t *object, const char *key);
/* The strings of a member that is an array. */
struct texts json_get_texts(const json_t *object, const char *key);
/* A member, or 0 if it is not a whole number. */
int64_t json_get_number(const json_t *object, const char *key);

#endif
