/* Whether HSA_OVERRIDE_GFX_VERSION could make up for code that a library lacks. AMD supports no override. */
#ifndef DOCTOR_DATA_OVERRIDES_H
#define DOCTOR_DATA_OVERRIDES_H

#include "doctor/formats/targets.h"

struct override_advice {
    const char *value; /* the override that would find code, such as "10.3.0"; NULL if none would */
    bool advisable;
    const char *sentence;
};

struct override_advice advise_override(const char *gfx, struct units code);

#endif
