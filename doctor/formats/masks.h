/* The variables that hide and rename GPUs, parsed as ROCr (amd_filter_device.cpp, libhsakmt's topology.c) and
 * HIP (rocclr's rocdevice.cpp and flags.cpp) parse them. */
#ifndef DOCTOR_FORMATS_MASKS_H
#define DOCTOR_FORMATS_MASKS_H

#include "doctor/formats/version.h"

struct selection {
    struct positions LIST(size_t) chosen; /* among the GPUs that were offered, in their new order */
    const char *bad_entry;                /* the one at which parsing stopped, or NULL */
};

/* Each takes the unique ids of the GPUs on offer, where 0 stands for none. */
struct selection rocr_select(const char *value, const uint64_t *unique_ids, size_t count);
struct selection hip_select(const char *value, const uint64_t *unique_ids, size_t count);

/* The target that a value of HSA_OVERRIDE_GFX_VERSION asks for; unknown if it is malformed. */
struct version override_parse(const char *value);

#endif
