/* The doctor as its own child: the only place where vendor code runs.
 *
 *     rocm-doctor __worker PARENT-PID ROCM-PREFIX VERB SUBJECT
 *
 * It sends one JSON object a line, each with an "event": for every task "begin", then a "step" before each
 * vendor call, then "result"; and at last "end". This is private to one build of the program.
 *
 *   verb                subject       tasks                      more in the result
 *   load                plugin        load                       state, library, loaded, version
 *   open                SYMBOLS PATH  load                       state, loaded
 *   devices             platform      devices                    version, devices
 *   kernels             ordinal@PCI   each of SMOKE_PROOFS       the tally, seed, code_object
 *                                     memory                     free_bytes
 *   all-on-one          ROCr          as devices, rocr and kernels, if HIP has one GPU
 *   gemm                ordinal@PCI   gemm                       the tally, seed
 *   conv                ordinal@PCI   conv, conv_tuned, dropout  the same; on a stack as small as XLA's
 *   conv-on-main-stack  ordinal@PCI   conv, conv_tuned, dropout  the same
 *   conv-on-all         ordinals      each ordinal               the same
 *   peers               ordinals      FROM>TO for each pair      the same
 *   ipc                 ordinals      ipc                        the same
 *   hsakmt, rocr        library       thunk                      layer, kfd_version, gpus
 *   smi                 JSON          smi                        library, gpus
 *   pjrt                JSON          load, client               api; platform, count
 *                                     matmul, conv               the tally, seed, miopen
 *   outside                           outside                    plugins
 *   product             DEVICE        matmul                     the tally, seed, name, pci
 *   opencl                            devices, each AMD GPU      the same
 *   bench               JSON          those that it names        the tally, seed, name, work, rounds
 *   python              JSON          as frameworks.py says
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
