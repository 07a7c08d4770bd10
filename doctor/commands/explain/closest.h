/* For a log that no pattern explains: the pattern whose example is most like one of its errors. */
#ifndef DOCTOR_COMMANDS_EXPLAIN_CLOSEST_H
#define DOCTOR_COMMANDS_EXPLAIN_CLOSEST_H

#include "doctor/formats/ending.h"
#include "doctor/knowledge/matcher.h"

/* Looks at the log's last lines, and at `failure`, its first sign of one, which may be NULL. Gives a match as
 * if the pattern had found that line, or NULL if none is close enough. */
const struct log_match *closest_match(struct log log, struct numbered_lines last,
                                      const struct log_match *failure);

/* The line of the pattern's example that the pattern is about. */
const char *line_of_example(const struct pattern *pattern);

#endif
