/* Causes in how the GPUs are handed to a process. */
#include "doctor/data/causes.h"

#define DEVICES "--device /dev/kfd --device /dev/dri"
#define POD_LIMIT \
    "Request amd.com/gpu in the container's resource limits. The node must run AMD's device plugin."

/* clang-format off */
const struct cause ACCESS_CAUSES[] = {
    {"device-not-passed", SCOPE_CONTAINER,
     "The driver has the GPU, but its device nodes, /dev/kfd and /dev/dri/renderD*, are not here.",
     REMEDIES(
        {.where = IN_KUBERNETES, .summary = POD_LIMIT},
        {.where = IN_APPTAINER, .summary = "Bind the devices, which --contain and --containall leave out.",
         .commands = {"apptainer exec --bind /dev/kfd,/dev/dri IMAGE rocm-doctor"}},
        {.where = IN_ROOTLESS, .summary = "Pass the devices, and keep your groups.",
         .commands = {"podman run " DEVICES " --group-add keep-groups IMAGE"}},
        {.where = IN_PODMAN, .summary = "Pass the devices.", .commands = {"podman run " DEVICES " IMAGE"}},
        {.where = IN_DOCKER, .summary = "Pass the devices. Docker Desktop cannot: use Docker Engine.",
         .commands = {"docker run " DEVICES " IMAGE"}},
        {.summary = "A container or sandbox must be given /dev/kfd and /dev/dri (in Docker: " DEVICES "). On a plain "
                    "host, have udev make the nodes again.",
         .commands = {"sudo udevadm trigger --action=add --subsystem-match=kfd --subsystem-match=drm"}})},

    {"device-node-permissions", SCOPE_CONTAINER,
     "The device node's owner, group and mode do not let this user read and write it. A container sees the host's "
     "group number, whatever its own groups are called.",
     REMEDIES(
        {"no-group", .summary = "No group may use {path}. On the host, give the GPU's nodes to the render group, and "
                                "join it.",
         .commands = {"echo 'SUBSYSTEM==\"kfd\", GROUP=\"render\", MODE=\"0660\"' | sudo tee /etc/udev/rules.d/70-amdgpu.rules",
                      "echo 'KERNEL==\"renderD*\", GROUP=\"render\", MODE=\"0660\"' | sudo tee -a /etc/udev/rules.d/70-amdgpu.rules",
                      "sudo udevadm control --reload-rules && sudo udevadm trigger",
                      "sudo usermod -aG render \"$USER\""}},
        {.where = IN_KUBERNETES, .summary = "Set supplementalGroups: [{gid}] in the pod's securityContext."},
        {.where = IN_ROOTLESS,
         .summary = "Keep your host groups in the container, which needs the crun runtime. On the host you must be in "
                    "the group that owns {path}.",
         .commands = {"podman run " DEVICES " --group-add keep-groups IMAGE"}},
        {.where = IN_PODMAN, .summary = "Add the node's group by its number.",
         .commands = {"podman run " DEVICES " --group-add {gid} IMAGE"}},
        {.where = IN_DOCKER, .summary = "Add the node's group by its number.",
         .commands = {"docker run " DEVICES " --group-add {gid} IMAGE"}},
        {.where = IN_APPTAINER,
         .summary = "The container has your host groups. On the host, join the group that owns {path} and log in again.",
         .commands = {"sudo usermod -aG \"$(stat -c %g {path})\" \"$USER\""}},
        {"stale-login", .summary = "You are in the {group} group, but joined it after this login began. Log in again, "
                                   "or for this shell:",
         .commands = {"newgrp {group}"}},
        {.where = IN_SLURM, .summary = "Ask your administrator to add you to group {group} ({gid}) on the compute nodes."},
        {.summary = "Join the {group} group, then log out and in again.",
         .commands = {"sudo usermod -aG {group} \"$USER\""}})},

    {"cgroup-or-lsm-denial", SCOPE_CONTAINER,
     "The file modes allow access, but a device cgroup or a security module such as SELinux denies it. Being given "
     "only some of the GPUs is ordinary, and no fault.",
     REMEDIES(
        {"lsm", .where = IN_CONTAINER, .summary = "On the host, let containers use devices under SELinux.",
         .commands = {"sudo setsebool -P container_use_devices on"}},
        {"lsm", .summary = "Find the denial in the audit log, and allow it in the SELinux or AppArmor policy.",
         .commands = {"sudo journalctl -b -g 'avc: +denied|apparmor=\"DENIED\"'"}},
        {"subset", .summary = "Rootless containers have no device cgroup to hide the other GPUs. Pass all render "
                              "nodes, and choose by variable.",
         .commands = {"podman run " DEVICES " --group-add keep-groups -e ROCR_VISIBLE_DEVICES=0 IMAGE"}},
        {.where = IN_KUBERNETES, .summary = POD_LIMIT},
        {.where = IN_SLURM, .summary = "This job was given no GPU. Ask for one.", .commands = {"srun --gres=gpu:1 rocm-doctor"}},
        {.where = IN_PODMAN, .summary = "Pass the nodes with --device: mounting them with -v does not allow their use.",
         .commands = {"podman run " DEVICES " IMAGE"}},
        {.where = IN_DOCKER, .summary = "Pass the nodes with --device: mounting them with -v does not allow their use.",
         .commands = {"docker run " DEVICES " IMAGE"}},
        {.summary = "Allow the devices in this process's cgroup. For a systemd service, add DeviceAllow=/dev/kfd rw "
                    "and DeviceAllow=char-drm rw. On a cluster, ask the scheduler for a GPU.",
         .commands = {"cat /proc/self/cgroup"}})},

    {"running-under-sudo", SCOPE_ENVIRONMENT,
     "Root may open any device, and sudo drops your variables, so a diagnosis under sudo is not that of your programs.",
     REMEDIES({.summary = "Run the doctor as the user who runs the programs. It needs no root.",
               .commands = {"rocm-doctor"}})},

    {"visible-devices", SCOPE_ENVIRONMENT,
     "ROCR_VISIBLE_DEVICES filters the GPUs and renumbers them from 0; HIP_VISIBLE_DEVICES, or else "
     "CUDA_VISIBLE_DEVICES, then filters what is left. An empty value hides every GPU, and a bad entry ends the list.",
     REMEDIES(
        {"twice", .where = IN_SLURM,
         .summary = "Slurm put the same list in both variables, so it is applied twice. Unset the second in your job; "
                    "the administrator can set Flags=amd_gpu_env in gres.conf.",
         .commands = {"unset HIP_VISIBLE_DEVICES CUDA_VISIBLE_DEVICES"}},
        {"twice", .summary = "Use only ROCR_VISIBLE_DEVICES.", .commands = {"unset HIP_VISIBLE_DEVICES CUDA_VISIBLE_DEVICES"}},
        {.where = IN_KUBERNETES,
         .summary = "Remove {variable} from the pod's env: the pod's GPUs are numbered from 0, whichever they are on "
                    "the node.",
         .commands = {"unset {variable}"}},
        {.summary = "Unset {variable}, or set it to numbers from 0 to {last}.", .commands = {"unset {variable}"}})},

    {"shm-too-small", SCOPE_CONTAINER,
     "RCCL passes data between GPUs through /dev/shm, and exhausts the 64 MiB that containers get by default.",
     REMEDIES(
        {.where = IN_KUBERNETES, .summary = "Mount an emptyDir volume with medium: Memory at /dev/shm."},
        {.where = IN_PODMAN, .summary = "Enlarge it.", .commands = {"podman run " DEVICES " --shm-size 16g IMAGE"}},
        {.where = IN_DOCKER, .summary = "Enlarge it.", .commands = {"docker run " DEVICES " --shm-size 16g IMAGE"}},
        {.where = IN_APPTAINER, .summary = "Use the host's, which --contain replaces with a small one.",
         .commands = {"apptainer exec --bind /dev/shm IMAGE rocm-doctor"}},
        {.summary = "Enlarge it.", .commands = {"sudo mount -o remount,size=50% /dev/shm"}})},
    {0},
};
/* clang-format on */
