/* A fix for a log that does not tell which distribution it came from. */
#ifndef DOCTOR_COMMANDS_EXPLAIN_SYSTEMS_H
#define DOCTOR_COMMANDS_EXPLAIN_SYSTEMS_H

#include "doctor/engine/check.h"

/* Copies of a finding whose fix is not worked out yet, one for each usual system besides Ubuntu. None if the
 * system is known, or if `usual`, the fix for Ubuntu, would be the same on all. */
struct findings finding_on_other_systems(const struct facts *facts, const struct finding *finding,
                                         struct fix usual);
/* Once all their fixes are worked out, gives each command that differs every system's form in turn, as in
 * "sudo apt-get install g++ || sudo dnf install gcc-c++". */
void offer_other_systems(struct finding *finding, struct findings others);

#endif
