/* What all probes that run ROCm share: their deadline, and their children's surroundings. */
#include "doctor/base/clock.h"
#include "doctor/probe/probes.h"

#include <math.h>
#include <stdlib.h>

double probe_deadline(double run_deadline, unsigned share)
{
    /* A short run would give each probe too little to tell slow from hung. */
    const double least = 10;
    double left = run_deadline - now();
    return now() + fmax(left * share / 100, fmin(left * 0.75, least));
}

struct order *order_rocm_job(struct orders *orders, const struct facts *facts, const char *verb,
                             const char *subject)
{
    struct order *order = order_job(orders, facts->settings.rocm, verb, subject);
    /* A ROCm that was named is examined as it would be once selected, as by `module load`. Otherwise its HIP
     * could end up on another ROCm's ROCr. */
    if (facts->settings.rocm && facts->rocm.hip) {
        const char *inherited = text_or(getenv("LD_LIBRARY_PATH"), NULL);
        texts_add(&order->variables, format("LD_LIBRARY_PATH=%s%s%s", path_folder(facts->rocm.hip),
                                            inherited ? ":" : "", text_or(inherited, "")));
    }
    return order;
}

const struct job *run_rocm_job(const struct request *request, const char *verb, const char *subject)
{
    struct orders orders = {0};
    const struct job *job = order_rocm_job(&orders, request->facts, verb, subject)->job;
    jobs_run(orders, request->deadline);
    return job;
}
