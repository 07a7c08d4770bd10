/* Where ROCm has not computed on a card, tries that card through OpenCL. */
#include "doctor/probe/probes.h"

static void gather_opencl(const struct request *request)
{
    struct facts *facts = request->facts;
    bool proven = facts_visible(facts);
    EACH (gpu, facts->gpus)
        proven &= !gpu->visible || gpu_computes(gpu);
    /* Another OpenCL driver than ROCm's would not heed the variables, and would touch other people's GPUs. */
    if (!proven && !facts->rocr_mask.value && !facts->hip_mask.value)
        facts->opencl = run_rocm_job(request, "opencl", "");
}

const struct probe PROBE_OPENCL = {"trying OpenCL", {0, 30, 5}, gather_opencl};
