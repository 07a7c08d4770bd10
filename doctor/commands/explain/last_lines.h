/* Judges the last lines of a log by their wording alone, with the table "last_lines". A program that says
 * "failed" and then prints many more lines has most often gone on, so earlier lines need a clue. */
#ifndef DOCTOR_COMMANDS_EXPLAIN_LAST_LINES_H
#define DOCTOR_COMMANDS_EXPLAIN_LAST_LINES_H

#include "doctor/formats/ending.h"
#include "doctor/knowledge/matcher.h"

/* The first that is worded as a failure, is no mere warning and is not known to be harmless; or NULL. The
 * match has no pattern. */
const struct log_match *last_lines_failure(struct log log, struct numbered_lines last);

/* Those that have any word of trouble, such as "unsupported", on the same terms. Gives their places in
 * `last`. */
struct places LIST(size_t);
struct places last_lines_with_trouble(struct log log, struct numbered_lines last);

#endif
