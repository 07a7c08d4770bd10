/* Which GPUs are there, which will HIP see, and as what? */
#include "doctor/check/judges.h"
#include "doctor/formats/masks.h"

const char *gpu_label(const struct gpu *gpu)
{
    return format("GPU %zu%s", gpu->index, gpu->pci ? format(" (%s)", gpu->pci) : "");
}

static const char *kind_of(const struct gpu *gpu)
{
    if (gpu->read_error)
        return "GPU that this process may not use";
    struct texts details = {0};
    texts_add(&details, text_or(gpu->gfx, "unknown target"));
    if (gpu->compute_units)
        texts_add(&details, format("%lu CUs", (unsigned long)gpu->compute_units));
    if (gpu->vram_bytes)
        texts_add(&details, text_bytes(gpu->vram_bytes));
    return format("%s (%s)", text_or(gpu->name, "AMD GPU"), texts_join(details, ", "));
}

/* "8 x AMD Instinct MI210 (gfx90a, 104 CUs)" */
static const char *inventory(const struct facts *facts)
{
    struct texts kinds = {0};
    struct texts distinct = {0};
    size_t physical = 0;
    EACH (gpu, facts->gpus) {
        texts_add(&kinds, kind_of(gpu));
        texts_add_once(&distinct, kinds.items[kinds.count - 1]);
        physical += gpu->physical == gpu->index;
    }
    EACH (kind, distinct) {
        size_t count = 0;
        EACH (other, kinds)
            count += text_is(*kind, *other);
        *kind = count > 1 ? format("%zu x %s", count, *kind) : *kind;
    }
    return format("%s%s", texts_join(distinct, ", "),
                  physical < facts->gpus.count
                      ? format(": partitions of %s", text_count(physical, "physical GPU"))
                      : "");
}

/* The positions that ROCR_VISIBLE_DEVICES needs for the visible GPUs of one target. */
static const char *positions_of(const struct facts *facts, const char *gfx)
{
    struct texts positions = {0};
    EACH (gpu, facts->gpus)
        if (gpu->visible && text_is(gpu->gfx, gfx))
            texts_add(&positions, format("%zu", gpu->rocr_position));
    return texts_join(positions, ",");
}

static bool stronger(const struct gpu *gpu, const struct gpu *other)
{
    return gpu->integrated == other->integrated ? gpu->compute_units > other->compute_units
                                                : other->integrated;
}

const struct gpu *suggest_best_gpus(const struct facts *facts, struct result *result)
{
    const struct gpu *best = NULL;
    EACH (gpu, facts->gpus)
        if (gpu->visible && gpu->gfx && (!best || stronger(gpu, best)))
            best = gpu;
    if (best) {
        fill_in(result, "best", best->gfx);
        fill_in(result, "list", positions_of(facts, best->gfx));
    }
    return best;
}

void judge_arch(const struct facts *facts, struct result *result)
{
    if (!facts->gpus.count) {
        skip(result, "only HIP can list WSL2's GPUs");
        return;
    }
    struct texts targets = {0};
    const struct gpu *best = suggest_best_gpus(facts, result);
    const struct gpu *integrated = NULL;
    EACH (gpu, facts->gpus) {
        evidence(result, "%s: %s%s", gpu_label(gpu), kind_of(gpu), gpu->visible ? "" : ", not visible");
        if (!gpu->visible || !gpu->gfx)
            continue;
        texts_add_once(&targets, gpu->gfx);
        integrated = gpu->integrated ? gpu : integrated;
    }
    if (targets.count < 2 || !best) {
        pass(result, "%s", inventory(facts));
        return;
    }
    if (integrated && !best->integrated)
        warn(result, "mixed-gpu-archs", "the processor's own GPU (%s) is visible beside %s", integrated->gfx,
             kind_of(best));
    else
        warn(result, "mixed-gpu-archs", "GPUs of %zu architectures are visible: %s", targets.count,
             texts_join(targets, ", "));
}

static const char *setting(const struct mask *mask)
{
    return format("%s=%s", mask->variable, text_shell_word(mask->value));
}

/* A list that ends at a bad entry is harmless if no GPU was left to name. */
static bool cut_short(const struct mask *mask)
{
    return mask->value && (mask->after == 0 || (mask->bad_entry && mask->after < mask->before));
}

void judge_visible(const struct facts *facts, struct result *result)
{
    const struct mask *rocr = &facts->rocr_mask;
    const struct mask *hip = &facts->hip_mask;
    if (facts->wsl.present) {
        result->harmless = true;
        skip(result, "only HIP can list WSL2's GPUs");
        return;
    }
    const struct mask *masks[] = {rocr, hip};
    for (size_t i = 0; i < LENGTH(masks); i++)
        if (masks[i]->value)
            evidence(result, "%s leaves %zu of %zu%s", setting(masks[i]), masks[i]->after, masks[i]->before,
                     masks[i]->bad_entry ? format(", and ends at '%s'", masks[i]->bad_entry) : "");

    const struct mask *culprit = cut_short(rocr) && (rocr->after == 0 || !cut_short(hip)) ? rocr : hip;
    if (!cut_short(culprit)) {
        size_t all = facts->gpus.count;
        pass(result, "%s visible%s",
             hip->after == all ? text_count(all, "GPU") : format("%zu of %zu GPUs", hip->after, all),
             facts->has_dev ? "" : ", if the device nodes allow: they were not recorded");
        return;
    }
    fill_in(result, "variable", culprit->variable);
    fill_in(result, "last", format("%zu", culprit->before - 1));
    bool twice = culprit == hip && rocr->value && rocr->after < rocr->before;
    const char *cause = twice ? "visible-devices/twice" : "visible-devices";
    const char *who = twice ? format("%s and then %s", setting(rocr), setting(hip)) : setting(culprit);
    if (hip->after == 0)
        fail(result, cause, "%s %s every GPU", who, twice ? "hide" : "hides");
    else
        warn(result, cause, "%s: the list ends at '%s', which leaves %s", who, culprit->bad_entry,
             text_count(hip->after, "GPU"));
}

const char *gpu_disguise(const struct gpu *gpu)
{
    struct version asked = gpu->override ? override_parse(gpu->override) : (struct version){0};
    const char *gfx = asked.count ? gfx_name(asked.part[0], asked.part[1], asked.part[2]) : NULL;
    return text_is(gfx, gpu->gfx) ? NULL : gfx;
}

enum fit {
    FIT_UNUSED,
    FIT_FAMILY,
    FIT_DOUBTFUL,
    FIT_FOREIGN
};

/* RDNA's generations each share much of an instruction set. gfx9's members do not: gfx908, gfx90a and gfx942
 * differ. */
static enum fit override_fit(const struct gpu *gpu)
{
    if (!gpu->visible || !gpu_disguise(gpu))
        return FIT_UNUSED;
    struct version real = gfx_version(gpu->gfx);
    struct version asked = override_parse(gpu->override);
    if (real.count && real.part[0] != asked.part[0])
        return FIT_FOREIGN;
    bool same_family =
        real.part[0] == 9 ? gpu->integrated : real.part[0] == 11 || real.part[1] == asked.part[1];
    return !real.count || same_family ? FIT_FAMILY : FIT_DOUBTFUL;
}

static bool malformed(const char *variable, const char *value, struct result *result)
{
    if (!value || override_parse(value).count)
        return false;
    fill_in(result, "variable", variable);
    const char *summary = format("%s=%s is not three numbers with dots", variable, text_shell_word(value));
    /* The newest ROCr ignores an empty value, so only running can condemn it. */
    if (!*value && result->facts->settings.level > LEVEL_QUICK && result->facts->rocm.hip)
        warn(result, "gfx-override-malformed", "%s", summary);
    else
        fail(result, "gfx-override-malformed", "%s", summary);
    return true;
}

void judge_override(const struct facts *facts, struct result *result)
{
    const struct gpu *worst = NULL;
    const struct gpu *served = NULL;
    EACH (gpu, facts->gpus) {
        if (malformed(gpu->override_variable, gpu->override, result))
            return;
        enum fit fit = override_fit(gpu);
        worst = fit > (worst ? override_fit(worst) : FIT_UNUSED) ? gpu : worst;
        served = fit == FIT_FAMILY ? gpu : served;
    }
    if (!facts->gpus.count && malformed("HSA_OVERRIDE_GFX_VERSION", facts->override, result))
        return;
    if (!worst) {
        pass(result, "%s",
             facts->override ? "the override changes no visible GPU that the driver lists"
                             : "no target is overridden");
        return;
    }
    result->gpu = worst;
    const char *summary = format("%s=%s makes %s run %s code", worst->override_variable, worst->override,
                                 text_or(worst->gfx, "the GPU"), gpu_disguise(worst));
    const char *cause = "gfx-override-wrong";
    fill_in(result, "variable", worst->override_variable);
    if (served && text_is(served->override_variable, worst->override_variable)) {
        cause = "gfx-override-wrong/one-of-several";
        fill_in(result, "node", format("%u", served->thunk_node));
        fill_in(result, "value", served->override);
    }
    result->unofficial = true;
    if (override_fit(worst) == FIT_FOREIGN)
        fail(result, cause, "%s, which is for another generation", summary);
    else if (override_fit(worst) == FIT_DOUBTFUL)
        warn(result, cause, "%s, which is for another family", summary);
    else
        pass(result, "%s", summary);
}
