/* A row of a table as a flat list of names and texts, which the build can store and the doctor can read
 * without a parser. */
#ifndef DOCTOR_KNOWLEDGE_MEMBERS_H
#define DOCTOR_KNOWLEDGE_MEMBERS_H

#include "doctor/base/json.h"

struct member {
    const char *name, *text;
};
struct members LIST(struct member);

/* {"weight": 2, "with": ["a", "b"], "values": {"gfx": "gfx906"}, "each": true, "general": false} gives
 * weight "2", with "a", with "b", values "gfx=gfx906" and each "". They last as long as the row. */
struct members members_of(const json_t *row);

#endif
