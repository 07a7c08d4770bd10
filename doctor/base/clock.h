#ifndef DOCTOR_BASE_CLOCK_H
#define DOCTOR_BASE_CLOCK_H

#include <time.h>

static inline double clock_seconds(clockid_t clock)
{
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return (double)time.tv_sec + ((double)time.tv_nsec / 1e9);
}

/* A call counts as hung only after this many seconds, however short the deadline. */
#define SHORTEST_HANG 0.5

/* Every deadline is a moment on this clock. */
static inline double now(void)
{
    return clock_seconds(CLOCK_MONOTONIC);
}

#endif
