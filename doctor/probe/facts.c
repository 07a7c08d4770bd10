#include "doctor/probe/facts.h"

#include <string.h>

size_t facts_visible(const struct facts *facts)
{
    size_t count = 0;
    EACH (gpu, facts->gpus)
        count += gpu->visible;
    return count;
}

struct peers facts_peers(const struct facts *facts)
{
    struct peers peers = {0};
    EACH (gpu, facts->gpus) {
        bool represented = false;
        EACH (peer, peers)
            represented |= (*peer)->physical == gpu->physical;
        if (gpu->visible && !gpu->integrated && !represented)
            *APPEND(peers) = gpu;
    }
    return peers;
}

size_t facts_amd_cards(const struct facts *facts)
{
    size_t count = 0;
    EACH (card, facts->cards)
        count += card->vendor == PCI_VENDOR_AMD;
    return count;
}

bool pci_same_slot(const char *a, const char *b)
{
    return a && b && strncmp(a, b, strcspn(a, ".") + 1) == 0;
}

const char *level_name(enum level level)
{
    static const char *const names[] = {"quick", "smoke", "full"};
    return names[level];
}

bool gpu_computes(const struct gpu *gpu)
{
    return gpu->kernels && task_succeeded(job_task(gpu->kernels, "elementwise")) &&
           task_succeeded(job_task(gpu->kernels, "matmul"));
}

bool facts_root_on_host(const struct facts *facts)
{
    return facts->process.known && facts->process.uid == 0 && !(facts->process.situation & IN_CONTAINER);
}
