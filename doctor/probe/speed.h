/* Runs the measures and the operations on one device, and reads what could hold it back. */
#ifndef DOCTOR_PROBE_SPEED_H
#define DOCTOR_PROBE_SPEED_H

#include "doctor/probe/probes.h"

struct speed {
    const char *device;    /* such as "rocm:0" */
    const struct gpu *gpu; /* NULL off the rocm platform */
    struct tasks tasks;    /* a measure by its id, and an operation as "gemm/f16" */

    uint64_t busy_percent; /* before the run */
    const char *performance_level;
    uint64_t power_cap, usual_power_cap;        /* in microwatts */
    double link_transfers, most_link_transfers; /* for each lane, in GT/s */
    bool lacks_conv_tuning;
};

/* The names of all tasks. */
struct texts speed_task_names(void);
void probe_speed(const struct request *request, struct texts names, bool small, struct speed *speed);

#endif
