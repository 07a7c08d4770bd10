/* Times work by the device's own events. */
#ifndef KERNELS_TIMING_H
#define KERNELS_TIMING_H

#include "kernels/trial.h"

enum {
    MOST_ROUNDS = 9
};

struct timing {
    size_t rounds;
    double round_seconds;        /* a round has as many calls as fill this */
    double seconds[MOST_ROUNDS]; /* for one call, in each round */
};

/* Makes a call that queues work, once to warm up, and then in rounds. Without `timing` it makes just the one.
 */
void trial_time(struct trial *trial, xlr_error *(*call)(void *context), void *context, struct timing *timing);

/* Each of these moves `bytes` in one call, and compares what arrives. The first and the last need
 * SMOKE_PROGRAM. */
void trial_device_memory(struct trial *trial, size_t bytes, struct timing *timing);
void trial_host_copy(struct trial *trial, size_t bytes, bool to_device, struct timing *timing);
/* One call is one launch of next to nothing. */
void trial_launches(struct trial *trial, struct timing *timing);

#endif
