/* --require */
#ifndef DOCTOR_CHECK_REQUIRE_H
#define DOCTOR_CHECK_REQUIRE_H

#include "doctor/check/check.h"

/* Takes one such as "gpus=8". Gives NULL, or what is wrong with it. */
const char *read_need(const char *text, bool no_gpu, struct need *need);
bool check_is_required(const struct check *check, const struct settings *settings);
/* Adds a result for each requirement. */
void judge_needs(const struct facts *facts, struct results *results);

#endif
