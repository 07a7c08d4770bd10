/* Is ROCm installed, does it list these GPUs, and do its libraries load? */
#include "doctor/check/judges.h"

void judge_install(const struct facts *facts, struct result *result)
{
    const struct rocm *rocm = &facts->rocm;
    if (rocm->hip) {
        evidence(result, "HIP is %s", rocm->hip);
        if (rocm->version.count)
            evidence(result, "the release is read from %s", rocm->version_source);
        pass(result, "ROCm %s in %s", text_or(version_text(rocm->version), "of an unknown release"),
             rocm->prefix);
        return;
    }
    evidence(result, "%s", rocm->searched);
    if (facts->settings.no_gpu || facts->gpus.count || facts_amd_cards(facts) || facts->wsl.amd_driver)
        fail(result, "rocm-not-installed", "no ROCm was found%s",
             facts->settings.rocm ? format(" in %s", facts->settings.rocm) : "");
    else
        skip(result, "not installed, and there is no GPU that needs it");
}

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

static void judge_load(const struct job *job, const char *name, struct result *result)
{
    const struct task *task = job_task(job, "load");
    if (task_went_wrong(task, format("loading %s", name), result))
        return;
    const char *library = json_get_text(task->data, "library");
    const char *version = json_get_text(task->data, "version");
    const char *reason = text_or(task->message, "no reason was given");
    fill_in(result, "library", library);
    switch (json_get_number(task->data, "state")) {
    case XLR_STATE_REGISTERED:
        evidence(result, "%s", text_or(library, name));
        pass(result, "%s%s loads", name, version ? format(" %s", version) : "");
        break;
    case XLR_STATE_NOT_INSTALLED:
        evidence(result, "%s", reason);
        skip(result, "%s is not installed", name);
        break;
    case XLR_STATE_INCOMPATIBLE:
        fail(result, "two-rocm-copies-in-process", "%s belongs to another ROCm: %s", name, reason);
        break;
    default:
        fail(result,
             text_has(reason, "cannot open shared object file: No such file") ? "missing-dependency-library"
                                                                              : "library-broken",
             "%s does not load: %s", name, reason);
    }
}

void judge_hip_load(const struct facts *facts, struct result *result)
{
    judge_load(facts->hip_load, "HIP", result);
}

void judge_blas_load(const struct facts *facts, struct result *result)
{
    judge_load(facts->blas_load, "rocBLAS", result);
}

void judge_dnn_load(const struct facts *facts, struct result *result)
{
    judge_load(facts->dnn_load, "MIOpen", result);
}
