/* What is known of a GPU without its driver's help. */
#ifndef DOCTOR_DATA_CHIPS_H
#define DOCTOR_DATA_CHIPS_H

#include "doctor/base/text.h"

/* The target of an AMD PCI device, or NULL. */
const char *chip_gfx(unsigned device_id);
/* Whether the target is part of a desktop or laptop processor. */
bool chip_is_integrated(const char *gfx);
/* Whether the target is older than every GPU that a ROCm release has served. */
bool chip_predates_rocm(const char *gfx);
/* Whether the driver can refuse the target on a slot without PCIe atomics. */
bool chip_needs_atomics(const char *gfx);
/* Whether the PCI device is of the GCN 1 generation, for which the driver has no compute support. */
bool chip_is_southern_islands(unsigned device_id);
/* "NVIDIA", or NULL for a vendor that makes no compute GPUs. */
const char *pci_vendor_name(unsigned vendor);

#endif
