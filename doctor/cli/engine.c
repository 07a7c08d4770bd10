#include "doctor/cli/engine.h"

#include "doctor/base/clock.h"
#include "doctor/base/halt.h"
#include "doctor/check/require.h"
#include "doctor/check/selection.h"
#include "doctor/probe/machine.h"
#include "doctor/report/terminal.h"

#include <math.h>

struct engine {
    const struct sys *sys;
    struct facts *facts;
    double deadline;
    struct results results;
    struct probes LIST(const struct probe *) gathered;
};

static bool is_fault(const struct result *result)
{
    return result->status == STATUS_FAIL || result->status == STATUS_ERROR;
}

static int gravity(const struct result *result)
{
    return is_fault(result) ? 2 : result->status == STATUS_SKIP;
}

/* A check's result for this GPU; else the gravest of all its results. */
static const struct result *result_of(const struct engine *engine, const char *id, const struct gpu *gpu)
{
    const struct result *any = NULL;
    EACH (result, engine->results) {
        if (!text_is(result->check->id, id))
            continue;
        if (result->gpu == gpu)
            return result;
        any = !any || gravity(result) > gravity(any) ? result : any;
    }
    return any;
}

/* The prerequisite that keeps the check from running on this GPU, or NULL. */
static const struct result *obstacle(const struct engine *engine, const struct check *check,
                                     const struct gpu *gpu)
{
    for (size_t i = 0; i < LENGTH(check->needs) && check->needs[i]; i++) {
        const struct result *needed = result_of(engine, check->needs[i], gpu);
        if (is_fault(needed) || needed->dead_end || (needed->status == STATUS_SKIP && !needed->harmless))
            return needed;
    }
    for (size_t i = 0; i < LENGTH(check->after) && check->after[i]; i++) {
        const struct result *earlier = result_of(engine, check->after[i], gpu);
        if (is_fault(earlier))
            return earlier;
    }
    return NULL;
}

static const char *not_asked_for(const struct check *check, const struct settings *settings)
{
    if ((check->flags & ON_HARDWARE) && settings->no_gpu)
        return "not run: --no-gpu";
    if ((check->flags & ON_SOFTWARE) && settings->sysroot && !settings->rocm)
        return "not run: a recording has no ROCm, unless --rocm names one";
    if ((check->flags & ON_PYTHON) && settings->sysroot && !settings->python)
        return "not run: a recording has no Python, unless --python names one";
    if (check->level > settings->level)
        return format("not run: it is part of --level %s", level_name(check->level));
    return NULL;
}

static struct result *add_result(struct engine *engine, const struct check *check, const struct gpu *gpu)
{
    struct result *result = APPEND(engine->results);
    *result = (struct result){.check = check, .facts = engine->facts, .gpu = gpu};
    return result;
}

static void conclude(struct engine *engine, const struct check *check, const struct gpu *gpu)
{
    const struct result *found = obstacle(engine, check, gpu);
    if (!found) {
        judge(add_result(engine, check, gpu));
        return;
    }
    struct result *result = add_result(engine, check, gpu);
    result->blocked_by = text_or(found->blocked_by, found->check->id);
    if (found->blocked_by)
        skip(result, "%s", found->summary);
    else
        skip(result, "not run: %s %s", found->check->id,
             found->status == STATUS_SKIP ? "was skipped" : "failed");
}

static void gather_once(struct engine *engine, const struct probe *probe, struct wanted gpus)
{
    EACH (done, engine->gathered)
        if (*done == probe)
            return;
    *APPEND(engine->gathered) = probe;
    progress_show(probe->activity);
    halt_names(text_or(probe->activity, "reading files"));
    probe->gather(&(struct request){
        .sys = engine->sys,
        .facts = engine->facts,
        .gpus = gpus,
        .deadline = probe_deadline(engine->deadline, probe->share[engine->facts->settings.level]),
        .run_deadline = engine->deadline});
}

static void run_on_each_gpu(struct engine *engine, const struct check *check)
{
    struct wanted ready = {0};
    EACH (gpu, engine->facts->gpus)
        if (gpu->visible && !obstacle(engine, check, gpu))
            *APPEND(ready) = gpu;
    if (!ready.count) {
        /* Where nothing can run, one result says so for all. */
        const struct gpu *first = NULL;
        EACH (gpu, engine->facts->gpus)
            first = !first && gpu->visible ? gpu : first;
        conclude(engine, check, first);
        engine->results.items[engine->results.count - 1].gpu = NULL;
        return;
    }
    gather_once(engine, check->probe, ready);
    EACH (gpu, engine->facts->gpus)
        if (gpu->visible)
            conclude(engine, check, gpu);
}

static void run_check(struct engine *engine, const struct check *check, bool wanted)
{
    const char *reason =
        wanted ? not_asked_for(check, &engine->facts->settings) : "not run: it is not selected";
    if (reason) {
        struct result *result = add_result(engine, check, NULL);
        result->not_asked = true;
        skip(result, "%s", reason);
    } else if (check->flags & ON_EACH_GPU) {
        run_on_each_gpu(engine, check);
    } else {
        if (check->probe && !obstacle(engine, check, NULL))
            gather_once(engine, check->probe, (struct wanted){0});
        conclude(engine, check, NULL);
    }
}

struct diagnosis diagnose(const struct sys *sys, const struct settings *settings)
{
    const double start = now();
    /* Cleaning up and reporting are inside the user's deadline too. */
    const double reserve = fmin(0.25, settings->timeout / 5);
    struct engine engine = {
        .sys = sys, .facts = NEW(struct facts), .deadline = start + settings->timeout - reserve};
    engine.facts->settings = *settings;
    halt_names("reading /sys, /proc and /etc");
    probe_machine(sys, engine.deadline, engine.facts);
    const bool *wanted = checks_to_run(settings);
    for (const struct check *check = CHECKS; check->id; check++)
        engine.facts->settings.runs_kernels |= check->probe == &PROBE_KERNELS && wanted[check - CHECKS];
    for (const struct check *check = CHECKS; check->id; check++)
        run_check(&engine, check, wanted[check - CHECKS]);
    judge_needs(engine.facts, &engine.results);
    waive_faults(engine.results, settings);
    progress_show(NULL);
    jobs_clean_up();
    return (struct diagnosis){engine.facts, engine.results, verdict_of(engine.facts, engine.results),
                              now() - start};
}
