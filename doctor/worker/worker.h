/* The doctor as its own child: the only place where vendor code runs.
 *
 *     rocm-doctor __worker PARENT-PID ROCM-PREFIX VERB SUBJECT
 *
 * It sends one JSON object a line, each with an "event": for every task "begin", then a "step" before each
 * vendor call, then "result"; and at last "end". This is private to one build of the program.
 *
 *   verb     subject   tasks                 more in the result
 *   load     plugin    load                  state, library; version, except for a platform
 *   devices  platform  devices               version, devices: [{name, target, pci, type, compute_units,
 * memory_bytes}] kernels  ordinal   each of SMOKE_PROOFS  the tally, seed, code_object memory free_bytes gemm
 * ordinal   gemm                  the tally, seed conv     ordinal   conv, conv_tuned      the tally, seed
 *   peers    ordinals  FROM>TO for each pair the tally, seed
 *   ipc      ordinals  ipc                   the tally, seed
 *   hsakmt   library   thunk                 layer, kfd_version, gpus: [{location, device_id, compute_units}]
 *   rocr     library   thunk                 layer, gpus: [{location, device_id, compute_units}]
 *   smi      library   smi                   library, gpus: [{pci, and the numbers of struct health}]
 */
#ifndef DOCTOR_WORKER_WORKER_H
#define DOCTOR_WORKER_WORKER_H

#define WORKER_COMMAND "__worker"
enum {
    WORKER_MESSAGE_FD = 3
};

/* Takes the arguments that follow WORKER_COMMAND. Returns only if they are wrong. */
int worker_main(int argc, char **argv);

#endif
