/* The facts that files and device nodes give: no vendor code, no GPU context, no process. */
#ifndef DOCTOR_PROBE_MACHINE_H
#define DOCTOR_PROBE_MACHINE_H

#include "doctor/probe/facts.h"
#include "doctor/probe/sys.h"

/* Runs the probes below, in their order, within a share of the run's deadline. */
void probe_machine(const struct sys *sys, double deadline, struct facts *facts);

void probe_process(const struct sys *sys, struct facts *facts);
void probe_cards(const struct sys *sys, struct facts *facts);
void probe_module(const struct sys *sys, struct facts *facts);
void probe_topology(const struct sys *sys, struct facts *facts);
/* A node that has not opened by the deadline gets ETIMEDOUT, or ETIME if it had too little time to be called
 * hung. */
void probe_nodes(const struct sys *sys, double deadline, struct facts *facts);
void predict_visibility(const struct sys *sys, struct facts *facts);

/* Names the node's group, and finds whether the caller is a member: under sudo, the one who called sudo. */
void probe_node_group(const struct sys *sys, const struct process *process, struct node *node);

#endif
