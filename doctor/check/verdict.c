#include "doctor/check/verdict.h"

static const struct result *first_with(struct results results, enum status status)
{
    EACH (result, results)
        if (result->status == status && !result->waived)
            return result;
    return NULL;
}

static struct verdict blame(const char *status, int exit_status, const struct result *culprit)
{
    return (struct verdict){status, exit_status, culprit->summary, culprit};
}

static const struct result *first_doubt(struct results results)
{
    EACH (result, results)
        if ((result->status == STATUS_ERROR || result->inconclusive) && !result->waived)
            return result;
    return NULL;
}

int results_exit_status(struct results results, bool strict)
{
    if (first_with(results, STATUS_FAIL) || (strict && first_with(results, STATUS_WARN)))
        return EXIT_FAULT;
    return first_doubt(results) ? EXIT_UNKNOWN : EXIT_FINE;
}

/* A good verdict is often all that is read, so it carries a warning, and a waived failure, along. */
static const char *first_warning(struct results results)
{
    const struct result *warning = first_with(results, STATUS_WARN);
    const char *mind = warning ? format(". Mind the warning: %s", warning->summary) : "";
    EACH (result, results)
        if (result->waived && result->status == STATUS_FAIL)
            return format("%s. Waived: %s", mind, result->summary);
    return mind;
}

static bool passed(struct results results, const char *id)
{
    bool any = false;
    EACH (result, results)
        if (text_is(result->check->id, id) && result->status != STATUS_PASS)
            return false;
        else
            any |= text_is(result->check->id, id);
    return any;
}

/* The frameworks come last, so if one is the first to fail, all beneath it is sound. People suspect that
 * first. */
static struct verdict blame_failure(const char *status, const struct result *failure, struct results results)
{
    struct verdict verdict = blame(status, EXIT_FAULT, failure);
    const bool torch = passed(results, "torch.run");
    if ((first_with(results, STATUS_FAIL)->check->flags & ON_PYTHON) &&
        (torch || passed(results, "kernel.matmul")))
        verdict.summary = format("%s. The GPU and ROCm are fine: %s", verdict.summary,
                                 torch ? "PyTorch computes on them" : "kernels ran correctly");
    if (passed(results, "opencl.compute"))
        verdict.summary =
            format("%s. This card computes through OpenCL, so the fault is in ROCm", verdict.summary);
    return verdict;
}

/* The verdict when nothing has failed and kernels were asked for. It is good only on proof. */
static struct verdict after_kernels(const struct facts *facts, struct results results)
{
    const char *unofficial = NULL;
    EACH (result, results) {
        if (text_starts(result->check->id, "kernel.") && result->status != STATUS_PASS && !result->not_asked)
            return blame("unknown", EXIT_UNKNOWN, result);
        if (result->unofficial && !unofficial)
            unofficial = result->summary;
    }
    if (!passed(results, "kernel.elementwise"))
        return (struct verdict){
            "untested", EXIT_FINE,
            format("nothing failed, but no kernel was selected%s", first_warning(results))};
    const char *ran = format("kernels ran correctly on %s", text_count(facts_visible(facts), "GPU"));
    const char *mind =
        format("%s%s", passed(results, "jax.run") ? ". JAX uses the GPU" : "", first_warning(results));
    if (unofficial)
        return (struct verdict){"unofficial", EXIT_FINE, format("%s, but %s%s", ran, unofficial, mind)};
    return (struct verdict){
        "supported", EXIT_FINE,
        format("%s, which AMD lists for ROCm %s%s", ran, version_text(facts->rocm.version), mind)};
}

struct verdict verdict_of(const struct facts *facts, struct results results)
{
    const struct result *failure = first_with(results, STATUS_FAIL);
    if (failure && text_is(failure->cause->id, "no-amd-gpu"))
        return blame("no_gpu", EXIT_FAULT, failure);
    EACH (result, results)
        if (result->status == STATUS_FAIL && result->hopeless && !result->waived)
            return blame_failure("unsupported", result, results);
    if (failure)
        return blame_failure("broken", failure, results);
    if (facts->settings.strict && first_with(results, STATUS_WARN))
        return blame("broken", EXIT_FAULT, first_with(results, STATUS_WARN));
    if (first_doubt(results))
        return blame("unknown", EXIT_UNKNOWN, first_doubt(results));
    if (facts->settings.no_gpu)
        return (struct verdict){
            "untested", EXIT_FINE,
            format("nothing failed in the software, and nothing ran on a GPU%s", first_warning(results))};
    if (facts->settings.level == LEVEL_QUICK)
        return (struct verdict){
            "untested", EXIT_FINE,
            format("nothing failed, but the quick level runs no kernel%s", first_warning(results))};
    return after_kernels(facts, results);
}
