/* One device's findings from `rocm-doctor bench`. */
#ifndef DOCTOR_REPORT_SPEED_H
#define DOCTOR_REPORT_SPEED_H

#include "doctor/check/speed.h"

json_t *speed_json(const struct speed *speed, struct findings findings);
void print_speed(const struct speed *speed, struct findings findings);

#endif
