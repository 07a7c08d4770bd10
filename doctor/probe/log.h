/* Reads a log of any size in constant memory, and keeps the first line that each pattern matches. */
#ifndef DOCTOR_PROBE_LOG_H
#define DOCTOR_PROBE_LOG_H

#include "doctor/data/causes.h"
#include "doctor/data/patterns.h"

struct sighting_in_log {
    const struct pattern *pattern;
    const char *line;
    uint64_t number; /* of that line in the file */
    uint64_t offset; /* which tells apart the lines that were escaped into one */
    struct bindings values;
};
struct log LIST(struct sighting_in_log);

/* It has every pattern, and serves for any number of logs. */
struct log_reader *log_reader_new(void);

/* Gives NULL, or why it cannot be read. The log holds the patterns whose conditions it meets, one for each
 * line. */
const char *log_read(struct log_reader *reader, const char *path, struct log *log);

#endif
