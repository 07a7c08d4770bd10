/* What a GPU could do in theory, from the driver's figures. */
#ifndef DOCTOR_DATA_PEAKS_H
#define DOCTOR_DATA_PEAKS_H

#include "doctor/base/text.h"

/* In a second; 0 where it is not known. */
double peak_flops(const char *gfx, uint64_t compute_units, uint64_t megahertz, bool half);
double peak_memory_bytes(const char *gfx, uint64_t bus_bits, uint64_t megahertz);

#endif
