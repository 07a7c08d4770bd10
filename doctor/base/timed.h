/* A system call with a deadline. A stuck driver blocks beyond the reach of signals, so a thread makes the
 * call and is left behind if it is late. */
#ifndef DOCTOR_BASE_TIMED_H
#define DOCTOR_BASE_TIMED_H

#include <stdbool.h>

/* Gives whether `function` returned in time. It may not use the pool, and `argument` must stay valid for
 * ever. */
bool call_until(void *(*function)(void *), void *argument, double deadline);

#endif
