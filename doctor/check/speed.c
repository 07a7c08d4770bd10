#include "doctor/check/speed.h"

#include "doctor/check/judges.h"
#include "doctor/data/peaks.h"

#include <stdlib.h>

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void summarise(const struct task *task, struct reading *reading)
{
    const json_t *rounds = json_object_get(task->data, "rounds");
    const double work = json_number_value(json_object_get(task->data, "work"));
    double values[MOST_ROUNDS];
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(rounds) && count < MOST_ROUNDS; i++) {
        const double seconds = json_number_value(json_array_get(rounds, i));
        if (seconds > 0)
            values[count++] =
                reading->measure->per_unit > 0 ? work / seconds / reading->measure->per_unit : seconds * 1e6;
    }
    if (!count)
        return;
    qsort(values, count, sizeof *values, ascending);
    reading->lowest = values[0];
    reading->median = values[count / 2];
    reading->highest = values[count - 1];
}

/* A partition shares its memory with others, and so does a processor's own GPU, which has no link either. */
static double peak_of(const struct facts *facts, const struct speed *speed, enum resource resource)
{
    const struct gpu *gpu = speed->gpu;
    bool shares = !gpu || gpu->integrated;
    EACH (other, facts->gpus)
        shares |= gpu && other != gpu && other->physical == gpu->physical;
    if (gpu && (resource == RESOURCE_SINGLE || resource == RESOURCE_HALF))
        return peak_flops(gpu->gfx, gpu->compute_units, gpu->megahertz, resource == RESOURCE_HALF);
    if (shares || resource == RESOURCE_NONE)
        return 0;
    if (resource == RESOURCE_MEMORY)
        return peak_memory_bytes(gpu->gfx, gpu->memory_bits, gpu->memory_megahertz);
    const double coding = speed->most_link_transfers < 8 ? 0.8 : 128.0 / 130;
    return speed->most_link_transfers * 1e9 * coding / 8 * (double)gpu->health.most_lanes;
}

/* Gives the variant of slow-gpu, and says why. */
static const char *likely_reason(const struct facts *facts, const struct speed *speed,
                                 const struct measure *measure, const char **why)
{
    const struct gpu *gpu = speed->gpu;
    const struct health *health = &gpu->health;
    const struct library *blas = &facts->libraries[LIB_ROCBLAS];
    const bool link = measure->resource == RESOURCE_LINK;
    const bool computes = !link && measure->resource != RESOURCE_MEMORY;
    const char *level = text_or(speed->performance_level, "auto");
    const struct {
        bool holds;
        const char *variant, *why;
    } reasons[] = {
        {speed->busy_percent >= 20, "busy",
         format("it was %lu%% busy before the run", (unsigned long)speed->busy_percent)},
        {link && health->lanes < health->most_lanes, "link",
         format("its PCIe link has %lu lanes of %lu", (unsigned long)health->lanes,
                (unsigned long)health->most_lanes)},
        {link && speed->link_transfers > 0 && speed->link_transfers < speed->most_link_transfers, "link",
         format("its PCIe link runs at %g GT/s of %g", speed->link_transfers, speed->most_link_transfers)},
        {!texts_have(text_words("auto high profile_peak"), level), "clocks",
         format("its clocks are held at the level '%s'", level)},
        {!link && speed->power_cap < speed->usual_power_cap / 4 * 3, "power",
         format("its power is capped at %lu W of %lu", (unsigned long)speed->power_cap / 1000000,
                (unsigned long)speed->usual_power_cap / 1000000)},
        {health->critical_celsius && health->celsius + 10 >= health->critical_celsius, "heat",
         format("it is at %lu C", (unsigned long)health->celsius)},
        {computes && gpu_disguise(gpu), "override",
         format("it runs the code of %s", text_or(gpu_disguise(gpu), ""))},
        {computes && blas->kernel_folder &&
             units_match(blas->kernel_files, gpu_target(gpu), NULL) != MATCH_RUNS,
         "tuning", "rocBLAS has no tuned kernel files for it"},
        {text_is(measure->id, "conv") && speed->lacks_conv_tuning, "tuning",
         "MIOpen has no tuning files for it"},
    };
    for (size_t i = 0; i < LENGTH(reasons); i++)
        if (reasons[i].holds) {
            *why = format("; likely because %s", reasons[i].why);
            return reasons[i].variant;
        }
    *why = "; nothing that can be read says why";
    return "";
}

/* It must be a fifth worse, and even its best round worse than the baseline's worst. */
static bool has_fallen_behind(struct reading *reading, const json_t *baseline)
{
    const json_t *earlier = json_object_get(json_object_get(baseline, "measures"), reading->measure->id);
    reading->baseline = json_number_value(json_object_get(earlier, "median"));
    if (!(reading->baseline > 0))
        return false;
    if (reading->measure->per_unit > 0)
        return reading->median < 0.8 * reading->baseline &&
               reading->highest < json_number_value(json_object_get(earlier, "lowest"));
    return 0.8 * reading->median > reading->baseline &&
           reading->lowest > json_number_value(json_object_get(earlier, "highest"));
}

static void judge_reading(const struct speed *speed, bool small, const json_t *baseline,
                          struct finding *finding)
{
    struct reading *reading = &finding->reading;
    struct result *result = &finding->result;
    const struct measure *measure = reading->measure;
    const char *figure =
        format("%s on %s is %.3g %s", measure->id, speed->device, reading->median, measure->unit);
    if (measure->per_unit > 0)
        reading->peak = peak_of(result->facts, speed, measure->resource) / measure->per_unit;
    const bool behind = has_fallen_behind(reading, baseline);
    const bool slow = !small && reading->median < measure->slow_share * reading->peak;
    const char *why = "";
    const char *cause =
        format("slow-gpu/%s",
               speed->gpu && (slow || behind) ? likely_reason(result->facts, speed, measure, &why) : "");
    if (speed->gpu)
        fill_in(result, "variable", speed->gpu->override_variable);
    if (behind)
        fail(result, cause, "%s, and was %.3g in the baseline%s", figure, reading->baseline, why);
    else if (slow)
        warn(result, cause, "%s, %.2g%% of its peak%s", figure, 100 * reading->median / reading->peak, why);
    else
        pass(result, "%s", figure);
}

static void note_what_is_not_compared(const struct speed *speed, const json_t *baseline,
                                      struct finding *finding)
{
    const char *earlier =
        json_get_text(json_object_get(json_object_get(baseline, "measures"), finding->name), "state");
    if (text_is(earlier, "ran") && text_is(finding->state, "unsupported"))
        fail(&finding->result, "unmet-requirement/check", "%s ran in the baseline, and on %s does not: %s",
             finding->name, speed->device, finding->result.summary);
    else if (!earlier && finding->result.status == STATUS_PASS)
        broke(&finding->result, "the baseline has no %s to compare with", finding->name);
}

static const char *state_of(const struct task *task)
{
    if (task->outcome == TASK_OUT_OF_TIME)
        return "not run";
    if (task->outcome != TASK_RETURNED || task->code != XLR_OK)
        return task->code == XLR_UNIMPLEMENTED ? "unsupported" : "failed";
    return task->tally.wrong ? "wrong" : "ran";
}

struct findings judge_speed(const struct facts *facts, const struct speed *speed, bool small,
                            const json_t *baseline)
{
    struct findings findings = {0};
    EACH (task, speed->tasks) {
        struct finding *finding = APPEND(findings);
        struct check *check = NEW(struct check);
        const struct texts parts = text_split(task->name, '/');
        *check =
            (struct check){format("%s.%s", parts.count > 1 ? "feature" : "bench", texts_join(parts, ".")),
                           .scope = SCOPE_NODE};
        *finding = (struct finding){task->name, state_of(task), .result = {check, facts, speed->gpu}};
        for (const struct measure *measure = MEASURES; measure->id; measure++)
            if (text_is(measure->id, task->name))
                finding->reading.measure = measure;
        if (judge_proof(task, format("%s on %s", task->name, speed->device), &finding->result) &&
            finding->reading.measure) {
            summarise(task, &finding->reading);
            if (finding->reading.median > 0)
                judge_reading(speed, small, baseline, finding);
            else
                broke(&finding->result, "the events of %s gave no time for %s", speed->device, task->name);
        }
        if (baseline && finding->reading.measure)
            note_what_is_not_compared(speed, baseline, finding);
        if (finding->result.cause)
            work_out_fix(&finding->result);
    }
    return findings;
}
