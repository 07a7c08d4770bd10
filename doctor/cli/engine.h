/* Walks the table of checks: runs a probe when a check first needs it, and skips what a fault has cut off. */
#ifndef DOCTOR_CLI_ENGINE_H
#define DOCTOR_CLI_ENGINE_H

#include "doctor/check/verdict.h"

struct diagnosis diagnose(const struct sys *sys, const struct settings *settings);

#endif
