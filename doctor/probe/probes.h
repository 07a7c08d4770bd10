/* The probes that checks can ask for, beyond the machine's files. Each runs at most once. */
#ifndef DOCTOR_PROBE_PROBES_H
#define DOCTOR_PROBE_PROBES_H

#include "doctor/probe/facts.h"
#include "doctor/probe/jobs.h"
#include "doctor/probe/sys.h"

struct request {
    const struct sys *sys;
    struct facts *facts;
    struct wanted LIST(struct gpu *) gpus; /* for a probe of each GPU: those whose prerequisites hold */
    double deadline;                       /* of this probe */
    double run_deadline;
};

struct probe {
    const char *activity; /* shown as progress */
    /* The percentage of the time left that it may take, by level, so that one hang does not cost the rest. */
    unsigned char share[LEVEL_FULL + 1];
    void (*gather)(const struct request *request);
};

extern const struct probe PROBE_ROCM, PROBE_HIP_LOAD, PROBE_HIP_DEVICES, PROBE_KERNELS, PROBE_HEALTH,
    PROBE_LIBRARIES, PROBE_GEMM, PROBE_FOLDERS, PROBE_CONV, PROBE_CONV_ON_ALL, PROBE_LATENT, PROBE_PEERS,
    PROBE_IPC, PROBE_PYTHON, PROBE_JAX_FILES, PROBE_JAX_RUNS, PROBE_TORCH, PROBE_OPENCL;

/* rocBLAS unpacks its kernels, and MIOpen compiles them, in this many seconds even on a slow machine. */
enum {
    LIBRARY_PATIENCE = 60
};

/* The deadline of a probe that starts now and may take `share` percent of the time left. */
double probe_deadline(double run_deadline, unsigned share);

/* Orders a job on the ROCm under examination. */
struct order *order_rocm_job(struct orders *orders, const struct facts *facts, const char *verb,
                             const char *subject);
/* The same, set up for XLA; and in the user's Python, with a mode of worker/frameworks.py. */
struct order *order_xla_job(struct orders *orders, const struct facts *facts, const char *verb,
                            const char *subject);
struct order *order_python_job(struct orders *orders, const struct facts *facts, const char *mode,
                               struct texts arguments);
/* Runs one job on that ROCm. */
const struct job *run_rocm_job(const struct request *request, const char *verb, const char *subject);

/* Finds the ROCm that `prefix` names, or else the one that programs would load. Runs no vendor code. */
struct rocm find_rocm(const char *prefix);
/* Another library of the ROCm under examination, such as "libhsakmt.so"; or NULL. */
const char *find_rocm_library(const struct facts *facts, const char *library);
/* The installation that this HIP library is part of. */
struct rocm describe_rocm(const char *hip, const char *origin);
/* An empty closure that searches as the children's loader does. */
struct closure closure_for(const struct facts *facts);
struct folder examine_temporary_folder(void);

#endif
