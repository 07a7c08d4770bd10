/* What to try when a fix does not help, or when it assumes something that the log does not say. */
#ifndef DOCTOR_COMMANDS_EXPLAIN_OTHERWISE_H
#define DOCTOR_COMMANDS_EXPLAIN_OTHERWISE_H

#include "doctor/commands/explain/background.h"
#include "doctor/commands/explain/reading.h"

/* The advice of the first few rows of the table "otherwise" that fit. docs/knowledge.md describes a row. */
struct texts steps_otherwise(const struct background *background, const struct reading *reading,
                             const struct finding *finding);

#endif
