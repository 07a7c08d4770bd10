/* Lists of hosts as Slurm writes them: n[001-003,017],login1 */
#ifndef DOCTOR_FORMATS_HOSTLIST_H
#define DOCTOR_FORMATS_HOSTLIST_H

#include "doctor/base/text.h"

/* Adds the hosts, which white space may also part. Gives NULL, or what is wrong. */
const char *hostlist_expand(const char *list, struct texts *hosts);
/* By name, with numbers in their order. */
void hosts_sort(struct texts hosts);
/* Of sorted hosts. */
const char *hostlist_fold(struct texts hosts);

#endif
