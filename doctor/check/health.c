/* Do the sensors and counters show a sick GPU? Not being able to read them never fails a node. */
#include "doctor/check/judges.h"

static const char *readings(const struct gpu *gpu)
{
    const struct health *health = &gpu->health;
    struct texts parts = {0};
    if (health->celsius)
        texts_add(&parts, format("%lu C", (unsigned long)health->celsius));
    if (health->used_bytes)
        texts_add(&parts, format("%s in use", text_bytes(health->used_bytes)));
    if (health->counts_errors)
        texts_add(&parts, text_count(health->uncorrectable, "uncorrectable error"));
    if (health->lanes)
        texts_add(&parts, format("PCIe x%lu", (unsigned long)health->lanes));
    return text_or(texts_join(parts, ", "), "no readings");
}

/* Desktop boards often wire a slot with half of its lanes, by design. Servers for Instinct GPUs do not. */
static bool narrowed(const struct gpu *gpu)
{
    const struct health *health = &gpu->health;
    struct products products = gpu_products(gpu);
    bool server = products.count && text_is(products.items[0].line, "instinct");
    /* gfx1034 has four lanes in all, although it claims sixteen. */
    return health->lanes && !gpu->integrated && !text_is(gpu->gfx, "gfx1034") &&
           (server ? health->lanes < health->most_lanes : health->lanes * 4 <= health->most_lanes);
}

/* From least to most serious. */
enum ailment {
    WELL,
    ASLEEP,
    NARROW,
    UNWAKEABLE,
    STUCK,
    HOT,
    CORRUPT
};

static enum ailment ailment_of(const struct gpu *gpu)
{
    const struct health *health = &gpu->health;
    if (health->uncorrectable)
        return CORRUPT;
    if (health->critical_celsius && health->celsius >= health->critical_celsius)
        return HOT;
    if (health->stuck)
        return STUCK;
    if (text_is(health->power, "error"))
        return UNWAKEABLE;
    if (narrowed(gpu))
        return NARROW;
    return text_is(health->power, "suspended") && !health->read ? ASLEEP : WELL;
}

static void diagnose_gpu(const struct gpu *gpu, struct result *result)
{
    const struct health *health = &gpu->health;
    const char *label = gpu_label(gpu);
    result->gpu = gpu;
    switch (ailment_of(gpu)) {
    case CORRUPT:
        fail(result, "gpu-unhealthy/ecc", "%s has had %s", label,
             text_count(health->uncorrectable, "uncorrectable memory error"));
        break;
    case HOT:
        warn(result, "gpu-unhealthy/heat", "%s is at %lu C, and its limit is %lu C", label,
             (unsigned long)health->celsius, (unsigned long)health->critical_celsius);
        break;
    case STUCK:
        warn(result, "probe-timeout", "reading %s did not return", health->stuck);
        break;
    case UNWAKEABLE:
        warn(result, "gpu-runtime-suspended", "%s failed to wake from runtime suspend", label);
        break;
    case NARROW:
        warn(result, "gpu-unhealthy/link", "%s runs on %lu of its %lu PCIe lanes", label,
             (unsigned long)health->lanes, (unsigned long)health->most_lanes);
        break;
    default:
        result->cause = cause_find("gpu-runtime-suspended");
        skip(result, "%s is idle and powered down, so its sensors were not read", label);
    }
}

void judge_health(const struct facts *facts, struct result *result)
{
    if (facts->smi) {
        const struct task *task = job_task(facts->smi, "smi");
        if (task_went_wrong(task, "reading the management library", result))
            evidence(result, "%s", result->summary);
        else
            evidence(result, "%s lists %s",
                     text_or(json_get_text(task->data, "library"), "the management library"),
                     text_count(json_array_size(json_object_get(task->data, "gpus")), "GPU"));
    }
    set_aside(result, "no sensors could be read");
    const struct gpu *worst = NULL;
    const struct gpu *hottest = NULL;
    size_t read = 0;
    EACH (gpu, facts->gpus) {
        if (ailment_of(gpu) > (worst ? ailment_of(worst) : WELL))
            worst = gpu;
        if (!gpu->health.read)
            continue;
        evidence(result, "%s: %s", gpu_label(gpu), readings(gpu));
        hottest = !hottest || gpu->health.celsius > hottest->health.celsius ? gpu : hottest;
        read++;
    }
    if (worst && (ailment_of(worst) > ASLEEP || !hottest))
        diagnose_gpu(worst, result);
    else if (hottest)
        pass(result, "%s%s", read > 1 ? format("no fault on %zu GPUs; the hottest: ", read) : "",
             readings(hottest));
}
