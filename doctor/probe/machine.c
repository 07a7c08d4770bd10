#include "doctor/probe/machine.h"

#include <sys/statvfs.h>

static uint64_t shared_memory_size(const struct sys *sys)
{
    struct statvfs status;
    if (sys->root)
        return (uint64_t)json_get_number(sys->manifest, "shm_bytes");
    return statvfs("/dev/shm", &status) == 0 ? (uint64_t)status.f_blocks * status.f_frsize : 0;
}

/* Under WSL2 the GPU belongs to Windows, whose driver store is mounted in. AMD's packages there are named as
 * its display drivers' INF files are: u0123456.inf, or amd... */
static void probe_wsl(const struct sys *sys, struct facts *facts)
{
    facts->wsl.present = (facts->process.situation & IN_WSL) && !facts->gpus.count;
    if (!facts->wsl.present)
        return;
    static const char store[] = "/usr/lib/wsl/drivers";
    struct texts packages = sys_list(sys, store);
    /* Containers are not given the store, and then only HIP can tell. */
    facts->wsl.amd_driver = packages.count == 0 && sys_exists(sys, "/dev/dxg");
    EACH (package, packages) {
        bool amd =
            text_starts(*package, "u0") || text_starts(*package, "amdwin") || text_starts(*package, "amdvlk");
        /* The first is looked at too, so that a recording shows that the store was not empty. */
        if (amd || package == packages.items)
            facts->wsl.amd_driver |= sys_exists(sys, format("%s/%s", store, *package)) && amd;
    }
}

void probe_machine(const struct sys *sys, double deadline, struct facts *facts)
{
    probe_process(sys, facts);
    probe_cards(sys, facts);
    probe_module(sys, facts);
    probe_topology(sys, facts);
    probe_wsl(sys, facts);
    probe_nodes(sys, deadline, facts);
    predict_visibility(sys, facts);
    facts->shm_bytes = shared_memory_size(sys);
}
