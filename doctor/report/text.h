/* The report for people: a checklist, the verdict, then the fixes. */
#ifndef DOCTOR_REPORT_TEXT_H
#define DOCTOR_REPORT_TEXT_H

#include "doctor/check/verdict.h"

void print_diagnosis(const struct diagnosis *diagnosis, bool verbose);

/* One line for each group of checks, and one for each fault. */
void print_short_checklist(const struct diagnosis *diagnosis);
/* Every result, with its evidence. */
void print_full_checklist(const struct diagnosis *diagnosis);

#endif
