/* Which checks the user has asked for, and which faults count. */
#ifndef DOCTOR_CHECK_SELECTION_H
#define DOCTOR_CHECK_SELECTION_H

#include "doctor/check/check.h"

/* A pattern is an id, a wildcard such as "kernel.*", or the first part of ids, such as "jax". */
bool check_matches(const struct check *check, const char *pattern);
bool check_is_selected(const struct check *check, const struct settings *settings);
/* For each row of CHECKS: whether it is selected, or one that is builds on it. */
const bool *checks_to_run(const struct settings *settings);

/* Marks the faults that do not count, and the checks that one of those has kept from running. */
void waive_faults(struct results results, const struct settings *settings);

#endif
