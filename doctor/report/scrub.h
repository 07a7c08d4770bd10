/* Takes user names, host names and serial numbers out of what goes into a recording or a bug report, and
 * keeps what the checks make of it the same. */
#ifndef DOCTOR_REPORT_SCRUB_H
#define DOCTOR_REPORT_SCRUB_H

#include "doctor/base/text.h"

/* Each gives NULL for something that is to be left out altogether. */
const char *scrub_file(const char *path, const char *text);
const char *scrub_variable(const char *name, const char *value);
const char *scrub_group(const char *name);

/* Any text, without this user's name and home, the host's name, other homes, and GPUs' UUIDs. */
const char *scrub_prose(const char *text, const char *host);

#endif
