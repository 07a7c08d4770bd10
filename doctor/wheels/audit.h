/* Judges a set of wheels before it is installed. */
#ifndef DOCTOR_WHEELS_AUDIT_H
#define DOCTOR_WHEELS_AUDIT_H

#include "doctor/check/check.h"
#include "doctor/wheels/resolve.h"

struct audit {
    struct house house;
    struct requirements wanted;
    struct facts facts; /* only the ROCm, if one was named */
    const char *gfx;

    struct solution solution;
    struct results results;
    const char *install; /* NULL unless pip would resolve it */
};

/* Takes an audit whose house is open. */
void audit_run(struct audit *audit);

/* For the parts of the audit. A result lasts until the next is added. */
struct result *audit_result(struct audit *audit, const char *id);
/* requirements.c: what keeps pip from installing, and what it would silently leave out. */
void audit_requirements(struct audit *audit);
/* native.c: the libraries inside the wheels, against the ROCm and the GPU. */
void audit_native_code(struct audit *audit);

#endif
