/* Is there a GPU, and does the driver have it? */
#include "doctor/check/judges.h"
#include "doctor/data/chips.h"

static const char *card_label(const struct card *card)
{
    const char *name = product_name(card->device, card->revision, NULL);
    return format("%s at %s", name ? name : format("AMD GPU %04x:%04x", card->vendor, card->device),
                  text_or(card->pci, "an unknown address"));
}

static void no_gpu(const struct facts *facts, struct result *result)
{
    struct texts others = {0};
    EACH (card, facts->cards) {
        evidence(result, "%s is %04x:%04x", text_or(card->pci, "a card"), card->vendor, card->device);
        if (pci_vendor_name(card->vendor))
            texts_add_once(&others, pci_vendor_name(card->vendor));
    }
    evidence(result, "none in /sys/bus/pci/devices, /sys/class/drm or the KFD topology, or behind /dev/dxg");
    fail(result, "no-amd-gpu", "%s no AMD GPU%s",
         facts->settings.sysroot ? "the recording shows" : "this machine has",
         others.count
             ? format(", only one from %s, which ROCm does not drive", texts_join(others, " and one from "))
             : "");
}

void judge_present(const struct facts *facts, struct result *result)
{
    struct texts labels = {0};
    EACH (card, facts->cards)
        if (card->vendor == PCI_VENDOR_AMD) {
            texts_add(&labels, card_label(card));
            evidence(result, "%s (%04x:%04x), driver %s", card_label(card), card->vendor, card->device,
                     text_or(card->driver, "none"));
        }
    if (labels.count)
        pass(result, "%s",
             labels.count == 1 ? labels.items[0] : format("%zu AMD GPUs on the PCI bus", labels.count));
    else if (facts->gpus.count)
        pass(result, "the driver lists %s", text_count(facts->gpus.count, "GPU"));
    else if (facts->wsl.amd_driver)
        pass(result, "WSL2 reaches Windows's GPUs through /dev/dxg; only HIP can tell which they are");
    else if (facts->kfd.damaged.count)
        broke(result, "the driver's topology cannot be read: %s", facts->kfd.damaged.items[0]);
    else
        no_gpu(facts, result);
}

static bool too_old(const struct card *card)
{
    return text_is(card->driver, "radeon") || chip_is_southern_islands(card->device) ||
           chip_predates_rocm(chip_gfx(card->device));
}

static bool reserved_for_guests(const struct card *card)
{
    return card->driver && !text_is(card->driver, "amdgpu") && !text_is(card->driver, "radeon");
}

struct finding {
    const char *cause;
    const char *why;
};

static struct finding why_no_driver(const struct facts *facts, struct result *result)
{
    const struct module *module = &facts->module;
    fill_in(result, "parameter", module->disabled_by);
    fill_in(result, "file", module->blacklisted_by);
    bool modeset = text_has(module->disabled_by, "modeset");
    if (module->loaded && !modeset)
        return (struct finding){
            "driver-not-loaded/refused",
            format("amdgpu is %s, but did not take it", module->built_in ? "built in" : "loaded")};
    if (module->disabled_by)
        return (struct finding){"driver-not-loaded/parameter",
                                format("the kernel was started with %s", module->disabled_by)};
    /* AMD's DKMS package blacklists the module while it has no build, so the missing build comes first. */
    if (module->dkms_source && !module->dkms_built)
        return (struct finding){"driver-not-loaded/dkms", format("DKMS has not built amdgpu for kernel %s",
                                                                 text_or(facts->kernel, "(unknown)"))};
    if (module->blacklisted_by)
        return (struct finding){"driver-not-loaded/blacklisted",
                                format("%s blacklists amdgpu", module->blacklisted_by)};
    if (module->files_known && !module->in_tree && !module->dkms_built)
        return (struct finding){"driver-not-loaded/absent", "this kernel has no amdgpu module installed"};
    /* The kernel's own module is signed. */
    if (module->secure_boot && (module->dkms_built || !module->files_known))
        return (struct finding){"driver-not-loaded/secure-boot",
                                "Secure Boot is on, and refuses a DKMS module whose key is not enrolled"};
    return (struct finding){"driver-not-loaded", "the amdgpu module is not loaded"};
}

/* Why the driver has no compute node for a card. */
static struct finding why_missing(const struct facts *facts, const struct card *card, struct result *result)
{
    fill_in(result, "pci", card->pci);
    if (too_old(card))
        return (struct finding){"kfd-gpu-unsupported/too-old", "it is older than any GPU that ROCm supports"};
    if (reserved_for_guests(card))
        return (struct finding){"driver-not-loaded/other-driver", format("it is bound to %s", card->driver)};
    if (!card->driver)
        return why_no_driver(facts, result);
    if (!facts->kfd.present)
        return (struct finding){"driver-not-loaded/no-kfd",
                                "amdgpu drives it, but the kernel has no KFD topology"};
    if (chip_needs_atomics(chip_gfx(card->device)))
        return (struct finding){
            "pcie-atomics", "amdgpu drives it but KFD passed it over, most likely for lack of PCIe atomics"};
    return (struct finding){"kfd-gpu-unsupported", "amdgpu drives it, but KFD passed it over"};
}

static const char *driver_label(const struct facts *facts)
{
    const struct module *module = &facts->module;
    const char *release = driver_release(module->version);
    if (module->version.count)
        return format("amdgpu %s%s", version_text(module->version),
                      release ? format(" (release %s)", release) : "");
    return module->built_in ? "amdgpu (built in)" : "amdgpu";
}

void judge_kfd(const struct facts *facts, struct result *result)
{
    if (facts->kernel)
        evidence(result, "Linux %s", facts->kernel);
    EACH (problem, facts->kfd.damaged)
        evidence(result, "%s", *problem);
    /* Of several cards, the one with the best prospects speaks. */
    const struct card *best = NULL;
    EACH (card, facts->cards)
        if (card->vendor == PCI_VENDOR_AMD &&
            (!best || too_old(best) || (reserved_for_guests(best) && !too_old(card))))
            best = card;

    if (facts->kfd.damaged.count) {
        broke(result, "the driver's topology cannot be read: %s", facts->kfd.damaged.items[0]);
    } else if (facts->gpus.count) {
        pass(result, "%s offers %s", driver_label(facts), text_count(facts->gpus.count, "GPU"));
    } else if (!best) {
        result->harmless = true;
        skip(result, "WSL2 uses Windows's driver");
    } else {
        struct finding finding = why_missing(facts, best, result);
        result->hopeless = too_old(best);
        fail(result, finding.cause, "%s cannot compute: %s", card_label(best), finding.why);
    }
}

static bool has_node(const struct facts *facts, const struct card *card)
{
    EACH (gpu, facts->gpus)
        if (gpu->card == card)
            return true;
    return false;
}

/* How much a card without a compute node is missed. One that serves a display or a virtual machine is not. */
enum loss {
    NOT_MISSED,
    PERHAPS_MISSED,
    MISSED
};

static enum loss loss_of(const struct facts *facts, const struct card *card)
{
    if (reserved_for_guests(card) || too_old(card))
        return NOT_MISSED;
    EACH (gpu, facts->gpus)
        if (gpu->device_id == card->device)
            return MISSED;
    const char *gfx = chip_gfx(card->device);
    if (!gfx)
        return PERHAPS_MISSED;
    return version_within(gfx_version(gfx), "9-63") && !chip_is_integrated(gfx) ? MISSED : NOT_MISSED;
}

/* A node that matches no card, as when the cgroup hides its address, may be any card that amdgpu drives. */
static size_t nameless_nodes(const struct facts *facts)
{
    size_t count = 0;
    EACH (gpu, facts->gpus)
        count += !gpu->card && gpu->physical == gpu->index;
    return count;
}

void judge_coverage(const struct facts *facts, struct result *result)
{
    size_t nameless = nameless_nodes(facts);
    const struct card *worst = NULL;
    size_t missing = 0;
    size_t cards = facts_amd_cards(facts);
    EACH (card, facts->cards) {
        if (card->vendor != PCI_VENDOR_AMD || !card->pci || has_node(facts, card))
            continue;
        if (loss_of(facts, card) == NOT_MISSED) {
            evidence(result, "%s is not used for compute (driver %s)", card_label(card),
                     text_or(card->driver, "none"));
            cards--;
        } else if (nameless && card->driver) {
            nameless--;
        } else {
            evidence(result, "%s is missing", card_label(card));
            worst = !worst || loss_of(facts, card) > loss_of(facts, worst) ? card : worst;
            missing++;
        }
    }
    if (worst) {
        struct finding finding = why_missing(facts, worst, result);
        (loss_of(facts, worst) == MISSED ? fail : warn)(
            result, finding.cause, "the driver lacks %zu of %s. %s: %s", missing, text_count(cards, "GPU"),
            card_label(worst), finding.why);
    } else if (!cards) {
        skip(result, "the PCI bus shows no GPU to compare with");
    } else if (nameless) {
        skip(result,
             "some of the driver's nodes are hidden, and may be partitions: they cannot be matched to cards");
    } else {
        pass(result, "the driver has every GPU on the PCI bus (%zu)", cards);
    }
}
