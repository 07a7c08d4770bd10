/* The support tables that are built in, and whether others can take their place. */
#ifndef DOCTOR_DATA_TABLES_H
#define DOCTOR_DATA_TABLES_H

#include "doctor/base/json.h"

const json_t *built_in_tables(void);
/* NULL if they are whole, and shaped as the built-in ones are; else what is wrong. */
const char *tables_problem(const json_t *tables);
/* From now on support_tables() gives these. */
void tables_use(const json_t *tables);

#endif
