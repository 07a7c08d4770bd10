/* May this process use the GPUs? */
#include "doctor/check/judges.h"

#include <errno.h>
#include <string.h>

enum {
    READ_WRITE = 06,
    SMALL_SHM = 64 << 20
};

/* In a user namespace every id from outside shows as this one, so two of them need not be the same. */
enum {
    UNMAPPED_ID = 65534
};

static bool allows(unsigned mode, int shift)
{
    return ((mode >> shift) & READ_WRITE) == READ_WRITE;
}

/* Root is left out: in a user namespace it has no power over the host's nodes. */
static bool modes_allow(const struct node *node, const struct process *process)
{
    if (process->known && process->uid == node->uid && node->uid != UNMAPPED_ID)
        return allows(node->mode, 6);
    return allows(node->mode,
                  node->gid != UNMAPPED_ID && texts_have(process->gids, format("%u", node->gid)) ? 3 : 0);
}

static void note_owner(const struct node *node, const struct process *process, struct result *result)
{
    fill_in(result, "path", node->path);
    if (node->has_owner) {
        evidence(result, "%s has mode %04o, owner %u and group %u%s", node->path, node->mode, node->uid,
                 node->gid, node->group ? format(" (%s)", node->group) : "");
        fill_in(result, "gid", format("%u", node->gid));
        fill_in(result, "group", text_or(node->group, format("%u", node->gid)));
    }
    if (process->known)
        evidence(result, "this process has uid %u and groups %s", process->uid,
                 texts_join(process->gids, ", "));
}

static void permission_denied(const struct node *node, const struct process *process, struct result *result)
{
    const char *denied = format("this user may not open %s", node->path);
    note_owner(node, process, result);
    if (!node->has_owner)
        fail(result, "device-node-permissions", "%s", denied);
    else if (modes_allow(node, process))
        fail(result, "cgroup-or-lsm-denial/lsm", "a security policy denies %s, although its mode allows it",
             node->path);
    else if (!allows(node->mode, 3) || (node->gid == 0 && !(process->situation & IN_CONTAINER)))
        fail(result, "device-node-permissions/no-group", "%s: only its owner may", denied);
    else
        fail(result,
             node->caller_is_member ? "device-node-permissions/stale-login" : "device-node-permissions",
             "%s: it is for group %s", denied,
             node->group ? format("%s (%u)", node->group, node->gid) : format("%u", node->gid));
}

static void node_failed(const struct node *node, const struct facts *facts, struct result *result)
{
    const char *why = strerror(node->error);
    evidence(result, "open(%s): %s", node->path, errno_name(node->error));
    switch (node->error) {
    case ENOENT:
        fail(result, "device-not-passed", "%s does not exist here, although the driver has the GPU",
             node->path);
        result->whose = facts_root_on_host(facts) ? THE_NODES : AS_ITS_CAUSE;
        break;
    case EACCES:
        permission_denied(node, &facts->process, result);
        break;
    case EPERM:
        fail(result, "cgroup-or-lsm-denial", "the device cgroup denies %s", node->path);
        break;
    case ETIMEDOUT:
        fail(result, "probe-timeout", "open(%s) did not return", node->path);
        break;
    case ETIME:
    case EMFILE:
    case ENFILE:
        broke(result, "the doctor could not try %s: %s", node->path, why);
        break;
    default:
        fail(result, node == &facts->kfd.device && node->error == EINVAL ? "kfd-open-einval" : "driver-error",
             "the driver refuses to open %s: %s", node->path, why);
    }
}

static bool not_recorded(const struct facts *facts, struct result *result)
{
    result->harmless = !facts->has_dev;
    if (!facts->has_dev)
        skip(result, "the device nodes were not recorded");
    return !facts->has_dev;
}

void judge_kfd_node(const struct facts *facts, struct result *result)
{
    const struct node *node = facts->wsl.present ? &facts->wsl.device : &facts->kfd.device;
    if (not_recorded(facts, result))
        return;
    if (facts->wsl.present && node->error == ENOENT)
        fail(result, "wsl-runtime", "/dev/dxg does not exist here");
    else if (node->error)
        node_failed(node, facts, result);
    else if (node->map_error)
        fail(result, "cgroup-or-lsm-denial/lsm", "%s opens, but a security policy denies mapping it",
             node->path);
    else
        pass(result, "%s opens", node->path);
}

void judge_render_nodes(const struct facts *facts, struct result *result)
{
    size_t opened = 0;
    const struct gpu *fatal = NULL;
    const struct gpu *absent = NULL;
    EACH (gpu, facts->gpus) {
        int error = gpu->read_error ? gpu->read_error : gpu->render.error;
        opened += !error;
        if (error)
            evidence(result, "%s: %s", gpu_label(gpu),
                     gpu->read_error ? "hidden by the device cgroup"
                                     : format("%s: %s", gpu->render.path, errno_name(error)));
        if (error == ENOENT)
            absent = absent ? absent : gpu;
        else if (error && error != EPERM)
            fatal = fatal ? fatal : gpu;
    }
    if (facts->wsl.present) {
        result->harmless = true;
        skip(result, "WSL2 has no render nodes");
    } else if (fatal) {
        result->gpu = fatal;
        if (opened)
            evidence(result, "this one error makes ROCr give up on every GPU");
        node_failed(&fatal->render, facts, result);
    } else if (!opened && absent) {
        node_failed(&absent->render, facts, result);
    } else if (!opened) {
        /* Docker's cgroup hides the GPUs whose render nodes were left out, so both signs come together. */
        bool left_out = facts->has_dev && !facts->has_dri && (facts->process.situation & IN_CONTAINER);
        fail(result, left_out ? "device-not-passed" : "cgroup-or-lsm-denial", "%s",
             left_out ? "/dev/dri does not exist here, although the driver has a GPU"
                      : "the device cgroup denies every GPU");
    } else if (!not_recorded(facts, result)) {
        pass(result, "%zu of %s open", opened, text_count(facts->gpus.count, "render node"));
    }
}

void judge_sudo(const struct facts *facts, struct result *result)
{
    if (!facts->process.under_sudo) {
        pass(result, "not running under sudo");
        return;
    }
    const struct node *closed = NULL;
    const struct node *kfd = &facts->kfd.device;
    EACH (gpu, facts->gpus)
        if (gpu->usable && gpu->render.has_owner && !allows(gpu->render.mode, 0) &&
            !gpu->render.caller_is_member)
            closed = &gpu->render;
    if (kfd->has_owner && !allows(kfd->mode, 0) && !kfd->caller_is_member)
        closed = kfd;
    if (closed) {
        note_owner(closed, &facts->process, result);
        warn(result, "running-under-sudo",
             "root may open %s, but the user who ran sudo does not seem to be in its group", closed->path);
    } else {
        pass(result, "under sudo, and its user may open the devices too; that user's variables are not seen");
    }
}

void judge_shm(const struct facts *facts, struct result *result)
{
    size_t visible = facts_visible(facts);
    if (visible < 2)
        skip(result, "only several GPUs need it");
    else if (!facts->shm_bytes)
        skip(result, "the size of /dev/shm is not known");
    else if (facts->shm_bytes <= SMALL_SHM)
        warn(result, "shm-too-small", "/dev/shm has %s, too little for programs that use %zu GPUs together",
             text_bytes(facts->shm_bytes), visible);
    else
        pass(result, "/dev/shm has %s", text_bytes(facts->shm_bytes));
}
