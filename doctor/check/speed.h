/* Judges a device's speed against its peak and against an earlier result. */
#ifndef DOCTOR_CHECK_SPEED_H
#define DOCTOR_CHECK_SPEED_H

#include "doctor/check/check.h"
#include "doctor/probe/speed.h"
#include "kernels/measures.h"

/* In the measure's unit; 0 where there is none. */
struct reading {
    const struct measure *measure;
    double median, lowest, highest;
    double peak, baseline;
};

/* A reading, or else a cell of the feature matrix. */
struct finding {
    const char *name;
    const char *state; /* "ran", "wrong", "unsupported", "failed" or "not run" */
    struct reading reading;
    struct result result;
};
struct findings LIST(struct finding);

/* `baseline` is that device's entry in an earlier result, or NULL. Small work is never called slow. */
struct findings judge_speed(const struct facts *facts, const struct speed *speed, bool small,
                            const json_t *baseline);

#endif
