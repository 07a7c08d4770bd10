/* Reports for programs, as docs/report.schema.json describes them. */
#ifndef DOCTOR_REPORT_JSON_H
#define DOCTOR_REPORT_JSON_H

#include "doctor/check/verdict.h"

json_t *diagnosis_json(const struct diagnosis *diagnosis);
json_t *results_json(struct results results);
json_t *fix_json(struct fix fix);

/* Prints the members of `body`, which it takes over, after "schema_version". */
void print_document(json_t *body);

#endif
