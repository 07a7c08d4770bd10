/* Is the installed PyTorch one for ROCm, and does it compute on the GPU? */
#include "doctor/check/frameworks.h"

bool torch_is_for_rocm(const struct facts *facts)
{
    const struct package *torch = installed(facts, "torch");
    return torch && (facts->torch.hip || text_has(torch->version, "rocm"));
}

void judge_torch_packages(const struct facts *facts, struct result *result)
{
    const struct package *torch = installed(facts, "torch");
    const bool cuda = torch && (facts->torch.cuda || text_has(torch->version, "+cu"));
    if (!torch) {
        skip(result, "PyTorch is not installed");
    } else if (!gpu_is_expected(facts)) {
        skip(result, "there is no GPU for PyTorch to use");
    } else if (torch_is_for_rocm(facts)) {
        pass(result, "%s is built for ROCm", package_label(torch));
    } else {
        /* Many who use JAX have PyTorch only to load their data. */
        (jax_is_for_rocm(facts) ? warn : fail)(result, "wrong-or-missing-framework-build/torch",
                                               "PyTorch will run on the CPU: %s is built for %s",
                                               package_label(torch), cuda ? "NVIDIA's GPUs" : "no GPU");
        result->dead_end = true;
    }
}

void judge_torch_run(const struct facts *facts, struct result *result)
{
    const struct task *devices = task_of(facts->torch.run, "devices");
    if (framework_went_wrong(devices, "starting PyTorch", result)) {
        if (result->cause == cause_find("vendor-call-failed") && text_is(devices->step, "import torch"))
            fail(result, "framework-import-failed", "%s", result->summary);
    } else if (!task_says(devices, "on_gpu")) {
        fail(result, "cpu-fallback/torch",
             "`torch.cuda.is_available()` is false, although this build is for ROCm");
    } else {
        judge_proof(task_of(facts->torch.run, "compute"), "PyTorch's matrix product on the GPU", result);
    }
}
