/* The last resort, when the doctor cannot go on to a report: one clear error, and status 2. Nothing here uses
 * the pool, and any thread may halt. */
#ifndef DOCTOR_BASE_HALT_H
#define DOCTOR_BASE_HALT_H

#include <stdbool.h>

#define OUT_OF_MEMORY "out of memory. Is there a limit on it? See ulimit -a"

/* `why` is the doctor's own text, which JSON takes without escapes. */
_Noreturn void halt(const char *why);
/* Whether standard output is owed a JSON document. */
void halt_in_json(bool owed);
/* What to do first. */
void halt_cleans_with(void (*clean_up)(void));

/* Halts at that moment, whatever the main thread waits for: a file system that hangs blocks beyond the reach
 * of signals. It replaces an earlier moment; 0 is never. */
void halt_at(double moment);
/* For a signal's handler: if the program is still there in a second, it is cleaned up and ended by that
 * signal. */
void halt_soon_by(int number);
/* What the doctor is doing, for that error. */
void halt_names(const char *activity);

#endif
