/* The probes for machines with several GPUs. */
#include "doctor/probe/probes.h"

#define IPC_MODE "HSA_ENABLE_IPC_MODE_LEGACY"

/* NULL unless there are at least two. */
static const char *peer_ordinals(const struct facts *facts)
{
    struct peers peers = facts_peers(facts);
    struct texts ordinals = {0};
    EACH (peer, peers)
        texts_add(&ordinals, format("%zu", (*peer)->ordinal));
    return ordinals.count >= 2 ? texts_join(ordinals, ",") : NULL;
}

static void gather_peers(const struct request *request)
{
    const char *ordinals = peer_ordinals(request->facts);
    if (ordinals)
        request->facts->peers = run_rocm_job(request, "peers", ordinals);
}

static void gather_conv_on_all(const struct request *request)
{
    const char *ordinals = peer_ordinals(request->facts);
    struct orders orders = {0};
    if (!ordinals)
        return;
    struct order *order = order_rocm_job(&orders, request->facts, "conv-on-all", ordinals);
    order->patience = LIBRARY_PATIENCE;
    request->facts->conv_on_all = order->job;
    jobs_run(orders, request->deadline);
}

static void gather_ipc(const struct request *request)
{
    struct facts *facts = request->facts;
    facts->ipc = run_rocm_job(request, "ipc", peer_ordinals(facts));
    const struct task *task = job_task(facts->ipc, "ipc");
    if (task_succeeded(task) || task->code == XLR_UNIMPLEMENTED)
        return;

    /* Which mode is the default depends on the release, so both are tried. */
    static const char *const modes[] = {"0", "1"};
    struct orders again = {0};
    for (size_t i = 0; i < LENGTH(modes); i++)
        texts_add(&order_rocm_job(&again, facts, "ipc", peer_ordinals(facts))->variables,
                  format(IPC_MODE "=%s", modes[i]));
    jobs_run(again, probe_deadline(request->run_deadline, 40));
    for (size_t i = 0; i < again.count; i++)
        if (!facts->working_ipc_mode && task_succeeded(job_task(again.items[i].job, "ipc")))
            facts->working_ipc_mode = modes[i];
}

const struct probe PROBE_CONV_ON_ALL = {
    "running MIOpen on every GPU in one process", {0, 0, 60}, gather_conv_on_all};
const struct probe PROBE_PEERS = {"copying between GPUs", {0, 0, 40}, gather_peers};
const struct probe PROBE_IPC = {"sharing GPU memory between processes", {0, 0, 30}, gather_ipc};
