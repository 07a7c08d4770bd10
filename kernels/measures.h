/* What `rocm-doctor bench` measures. */
#ifndef KERNELS_MEASURES_H
#define KERNELS_MEASURES_H

#include "kernels/operation.h"

/* What bounds a measure. */
enum resource {
    RESOURCE_NONE,
    RESOURCE_MEMORY,
    RESOURCE_LINK,
    RESOURCE_SINGLE,
    RESOURCE_HALF,
};

struct measure {
    const char *id;
    const char *unit;
    double per_unit; /* bytes or operations in a second; 0 for a time, in microseconds */
    enum resource resource;
    /* Below this share of the peak a GPU is slow. Far below what healthy ones are reported to reach, and not
     * calibrated on hardware. */
    double slow_share;
    bool needs_module;
    /* Gives the bytes or operations of one call. */
    double (*run)(struct trial *trial, bool small, struct timing *timing);
};

/* Ends with an empty entry. */
extern const struct measure MEASURES[];

#endif
