/* Does memory pass between GPUs, and between processes? */
#include "doctor/check/judges.h"

/* A translating IOMMU is fine on most machines, so it is blamed only once a copy has gone wrong. */
static bool iommu_translates(const struct gpu *gpu)
{
    return gpu->card && text_starts(gpu->card->iommu, "DMA");
}

/* Gives whether the copy was right. */
static bool judge_pair(const struct facts *facts, const struct gpu *from, const struct gpu *to,
                       struct result *result)
{
    const struct task *task = job_task(facts->peers, format("%zu>%zu", from->ordinal, to->ordinal));
    if (!task_went_wrong(task, format("a copy from %s to %s", gpu_label(from), gpu_label(to)), result))
        return true;
    if (result->status != STATUS_FAIL || task->code == XLR_OUT_OF_MEMORY)
        return false;
    if (from->card && from->card->iommu)
        evidence(result, "its IOMMU domain is of type %s", from->card->iommu);
    fail(result, iommu_translates(from) || iommu_translates(to) ? "iommu-or-p2p/translating" : "iommu-or-p2p",
         "%s", result->summary);
    return false;
}

void judge_peer_copy(const struct facts *facts, struct result *result)
{
    if (!facts->peers) {
        skip(result, "it takes two discrete GPUs");
        return;
    }
    struct peers peers = facts_peers(facts);
    double seconds = 0;
    EACH (from, peers)
        EACH (to, peers) {
            if (from == to)
                continue;
            if (!judge_pair(facts, *from, *to, result))
                return;
            seconds += result->seconds;
        }
    result->seconds = seconds;
    pass(result, "all %zu copies between %zu GPUs arrived byte for byte", peers.count * (peers.count - 1),
         peers.count);
}

void judge_peer_ipc(const struct facts *facts, struct result *result)
{
    const struct task *task = job_task(facts->ipc, "ipc");
    if (!task_went_wrong(task, "sharing GPU memory between two processes", result)) {
        pass(result, "a second process read the first one's GPU memory");
        return;
    }

    if (result->status != STATUS_FAIL || task->tally.wrong)
        return;
    fill_in(result, "mode", facts->working_ipc_mode);
    /* Programs that drive all GPUs from one process do not need it, so a clean refusal only warns. */
    (task->outcome == TASK_RETURNED ? warn : fail)(
        result, facts->working_ipc_mode ? "ipc-mode-mismatch/confirmed" : "ipc-mode-mismatch", "%s",
        result->summary);
}
