/* GPU targets, such as "gfx90a:sramecc+:xnack-", and which code runs on which. */
#ifndef DOCTOR_FORMATS_TARGETS_H
#define DOCTOR_FORMATS_TARGETS_H

#include "doctor/formats/version.h"

/* Device code comes in units, one for each translation unit, and each unit in several targets. */
struct units LIST(struct texts);

/* From worst to best. */
enum match {
    MATCH_NONE,
    MATCH_BUT_FEATURES,
    MATCH_RUNS
};

/* The code must be for the GPU's processor or its generic family, and a feature that both state must be
 * equal. */
enum match target_match(const char *code, const char *gpu);
/* The match of the unit that fares worst. `lacking`, which may be NULL, counts the units that do not run. */
enum match units_match(struct units units, const char *gpu, size_t *lacking);
/* Every target of any unit, in order. */
struct texts units_targets(struct units units);

/* The target of an AMDGPU ELF file, from its header's ABI version and flags. */
const char *target_from_elf(unsigned abi_version, uint32_t flags);
/* The target in a name such as "Kernels.so-000-gfx90a-xnack-.hsaco", or NULL. */
const char *target_in_name(const char *name);

#endif
