#include "doctor/check/require.h"

#include "doctor/data/names.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define UNMET "unmet-requirement"

/* The check that proves each, with a GPU and under --no-gpu. */
static const struct proof_of {
    const char *key, *with_gpu, *without;
} KEYS[] = {
    {"gpus", "gpu.visible"},
    {"gfx", "gpu.visible"},
    {"vram", "gpu.visible"},
    {"blas", "blas.gemm", "blas.registered"},
    {"dnn", "dnn.conv", "dnn.registered"},
    {"rnn", "dnn.rnn"},
    {"jax", "jax.run", "jax.import"},
    {"torch", "torch.run", "torch.packages"},
};

static const char *proof_of(const char *key, bool no_gpu)
{
    for (size_t i = 0; i < LENGTH(KEYS); i++)
        if (text_is(KEYS[i].key, key))
            return no_gpu ? KEYS[i].without : KEYS[i].with_gpu;
    return NULL;
}

/* Cards are sold in GiB and report a little less, so "64G" is met by 64 * 10^9 bytes, and "64GiB" by 99% of
 * that. */
static double read_size(const char *text)
{
    char *unit = NULL;
    const double number = strtod(text, &unit);
    const char *name = text_lower(text_trim(unit));
    const bool binary = text_is(name + !!*name, "ib");
    const char *place = *name && (binary || !name[1] || text_is(name + 1, "b")) ? strchr("mgt", *name) : NULL;
    double bytes = place && number > 0 ? number * (binary ? 0.99 * (1 << 20) : 1e6) : 0;
    for (const char *letter = "mgt"; place && *letter != *name; letter++)
        bytes *= binary ? 1024 : 1000;
    return bytes;
}

const char *read_need(const char *text, bool no_gpu, struct need *need)
{
    const char *equals = strchr(text, '=');
    uint64_t count = 0;
    *need = (struct need){text_lower(text_trim(text_copy(text, strcspn(text, "=")))),
                          equals ? text_trim(equals + 1) : NULL};
    if (!proof_of(need->key, false))
        return format("--require takes gpus=N, gfx=TARGET, vram=SIZE, blas, dnn, rnn, jax or torch, not '%s'",
                      text);
    if (!proof_of(need->key, no_gpu))
        return format("--require %s needs a GPU, and --no-gpu looks at none", need->key);
    if (text_is(need->key, "gpus")) {
        need->amount = !need->value ? 1 : (double)(text_number(need->value, 10, &count) * count);
        return need->amount > 0 ? NULL
                                : format("--require gpus takes a number from 1 on, not '%s'", need->value);
    }
    if (text_is(need->key, "vram")) {
        need->amount = read_size(text_or(need->value, ""));
        return need->amount > 0
                   ? NULL
                   : format("--require vram takes a size such as 64G, not '%s'", text_or(need->value, ""));
    }
    if (!text_is(need->key, "gfx"))
        return need->value ? format("--require %s takes no value", need->key) : NULL;
    const char *typed = text_or(need->value, "");
    need->value = text_has(typed, ":") ? NULL : subject_from_text(typed).gfx;
    return need->value
               ? NULL
               : format("--require gfx takes a target such as gfx90a, without features, not '%s'", typed);
}

bool check_is_required(const struct check *check, const struct settings *settings)
{
    EACH (need, settings->needs)
        if (text_is(proof_of(need->key, settings->no_gpu), check->id))
            return true;
    return false;
}

/* Too few on the machine is the node's fault; too few for this process is not. */
static void judge_count(const struct facts *facts, const struct need *need, struct result *result,
                        struct check *check)
{
    const size_t wanted = (size_t)need->amount;
    size_t usable = 0;
    size_t with_nodes = 0;
    EACH (gpu, facts->gpus) {
        usable += gpu->usable;
        with_nodes += gpu->render.error != ENOENT;
    }
    if (facts_visible(facts) >= wanted) {
        pass(result, "%s visible", text_count(facts_visible(facts), "GPU"));
    } else if (facts->gpus.count < wanted) {
        fail(result, UNMET "/gpus", "%zu of %s: the driver has no more", facts->gpus.count,
             text_count(wanted, "required GPU"));
    } else if (with_nodes < wanted && facts_root_on_host(facts)) {
        fail(result, UNMET "/gpus", "%zu of %s: the rest have no render node", with_nodes,
             text_count(wanted, "required GPU"));
    } else {
        check->scope = usable < wanted ? SCOPE_CONTAINER : SCOPE_ENVIRONMENT;
        fail(result, UNMET "/hidden", "%zu of %s: the rest are %s", facts_visible(facts),
             text_count(wanted, "required GPU"),
             usable < wanted ? "not given to this job or container" : "hidden by a variable");
    }
}

/* A processor's own GPU does not count beside a real one. */
static void judge_each_gpu(const struct facts *facts, const struct need *need, struct result *result)
{
    pass(result, "each GPU has %s=%s", need->key, need->value);
    EACH (gpu, facts->gpus) {
        if (!gpu->visible || (gpu->integrated && facts_peers(facts).count))
            continue;
        if (text_is(need->key, "gfx") && !text_is(gpu->gfx, need->value))
            fail(result, UNMET, "GPU %zu is %s, and %s is required", gpu->index,
                 text_or(gpu->gfx, "of an unknown kind"), need->value);
        else if (text_is(need->key, "vram") && !gpu->vram_bytes)
            broke(result, "the driver does not say how much memory GPU %zu has", gpu->index);
        else if (text_is(need->key, "vram") && (double)gpu->vram_bytes < need->amount)
            fail(result, UNMET, "GPU %zu has %s, and %s is required", gpu->index, text_bytes(gpu->vram_bytes),
                 need->value);
    }
}

static bool has_failed(struct results results, const char *id)
{
    EACH (result, results)
        if (text_is(result->check->id, id) && result->status == STATUS_FAIL)
            return true;
    return false;
}

/* The first result of the check that is not a pass, or NULL. A warning on the visible GPUs still leaves some.
 */
static const struct result *shortfall(struct results results, const char *id)
{
    EACH (result, results)
        if (text_is(result->check->id, id) && result->status != STATUS_PASS &&
            !(result->status == STATUS_WARN && text_is(id, "gpu.visible")))
            return result;
    return NULL;
}

static const char *reason_of(struct results results, const struct result *unmet)
{
    EACH (result, results)
        if (text_is(result->check->id, unmet->blocked_by))
            return result->summary;
    return unmet->summary;
}

void judge_needs(const struct facts *facts, struct results *results)
{
    EACH (need, facts->settings.needs) {
        const char *id = proof_of(need->key, facts->settings.no_gpu);
        const bool of_gpus = text_is(id, "gpu.visible");
        const struct result *unmet = shortfall(*results, id);
        const char *culprit = unmet ? text_or(unmet->blocked_by, id) : NULL;
        struct check *check = NEW(struct check);
        *check =
            (struct check){format("require.%s", need->key), "Required",
                           .scope = of_gpus ? SCOPE_NODE : SCOPE_ENVIRONMENT, .flags = HEADLINE | OWN_SCOPE};
        struct result result = {check, facts};
        if (has_failed(*results, culprit)) {
            result.blocked_by = culprit;
            skip(&result, "not met: %s failed", culprit);
        } else if (unmet) {
            fail(&result, UNMET "/check", "%s is required, and %s did not pass: %s", need->key, id,
                 reason_of(*results, unmet));
        } else if (text_is(need->key, "gpus")) {
            judge_count(facts, need, &result, check);
        } else if (of_gpus) {
            judge_each_gpu(facts, need, &result);
        } else {
            pass(&result, "%s passed, as required", id);
        }
        if (result.cause)
            work_out_fix(&result);
        *APPEND(*results) = result;
    }
}
