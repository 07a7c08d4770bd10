/* Does a card on which ROCm failed compute through OpenCL? It can only clear the card, so it never fails. */
#include "doctor/check/judges.h"

static bool computed_on(const struct facts *facts, const char *pci)
{
    const bool alone = facts_amd_cards(facts) <= 1 && facts->gpus.count <= 1;
    EACH (task, facts->opencl->tasks)
        if (task_succeeded(task) && task->tally.compared &&
            (alone || pci_same_slot(json_get_text(task->data, "pci"), pci)))
            return true;
    return false;
}

void judge_opencl(const struct facts *facts, struct result *result)
{
    if (!facts->opencl) {
        skip(result, "it is tried only where ROCm has not computed, and no variable hides a GPU");
        return;
    }
    bool all = true;
    size_t tried = 0;
    EACH (gpu, facts->gpus)
        if (gpu->visible && !gpu_computes(gpu)) {
            all &= computed_on(facts, gpu->pci);
            tried++;
        }
    EACH (card, facts->cards)
        if (!facts_visible(facts) && card->vendor == PCI_VENDOR_AMD) {
            all &= computed_on(facts, card->pci);
            tried++;
        }
    EACH (task, facts->opencl->tasks)
        if (!text_is(task->name, "devices"))
            evidence(result, "%s (%s): %s", task->name, text_or(json_get_text(task->data, "name"), "unnamed"),
                     task_succeeded(task) ? "its matrix product is right"
                                          : text_or(task->message, "wrong values"));
    if (all && tried)
        pass(result, "a matrix product through OpenCL is right on %s", tried > 1 ? "each card" : "this card");
    else
        skip(result, result->evidence.count ? "OpenCL does not clear the card" : "OpenCL offers no AMD GPU");
}
