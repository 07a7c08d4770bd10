/* Does AMD list these GPUs for this ROCm? */
#include "doctor/check/judges.h"

struct products gpu_products(const struct gpu *gpu)
{
    struct products products = {0};
    if (!gpu->gfx)
        return products;
    products = products_of_device(gpu->device_id, gpu->card ? gpu->card->revision : -1, gpu->gfx);
    if (products.count)
        return products;
    /* An id that the tables lack is most likely a variant of the target's ordinary products. */
    struct products of_target = products_of_gfx(gpu->gfx);
    EACH (product, of_target)
        if (product->line && !product->since)
            *APPEND(products) = *product;
    return products;
}

struct answer gpu_support(const struct facts *facts, const struct gpu *gpu)
{
    const char *subject = text_or(gpu->name, text_or(gpu->gfx, "this GPU"));
    return rocm_supports_gpu(subject + (text_starts(subject, "AMD ") ? 4 : 0), gpu_products(gpu),
                             facts->rocm.version);
}

void judge_support(const struct facts *facts, struct result *result)
{
    const struct gpu *worst = NULL;
    struct answer answer = {0};
    struct texts kinds = {0};
    EACH (gpu, facts->gpus) {
        const char *kind =
            format("%s %x %d", text_or(gpu->gfx, ""), gpu->device_id, gpu->card ? gpu->card->revision : -1);
        if (!(gpu->visible || (gpu->predicted && !facts_visible(facts))) || texts_have(kinds, kind))
            continue;
        texts_add(&kinds, kind);
        struct answer own = gpu_support(facts, gpu);
        evidence(result, "%s%s", own.reason,
                 own.source ? format(" (%s, as of %s)", own.source, support_date()) : "");
        result->unofficial |= own.status > DEPRECATED;
        if (!worst || own.status > answer.status) {
            worst = gpu;
            answer = own;
        }
    }
    if (!worst) {
        skip(result, "no GPU is known to be visible");
    } else if (answer.status == DEPRECATED) {
        result->gpu = worst;
        fill_in(result, "releases", rocm_releases_for(gpu_products(worst)));
        warn(result, "gpu-deprecated", "%s", answer.reason);
    } else {
        pass(result, "%s", answer.reason);
    }
}
