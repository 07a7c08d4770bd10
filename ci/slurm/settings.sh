# shellcheck shell=sh disable=SC2034
# What the scripts in this folder share. Slurm gives them no PATH. Set these in rocm-doctor.conf, here or in /etc.
PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
DOCTOR=rocm-doctor
OPTIONS=          # such as --require gpus=8 --rocm /opt/rocm-6.4.3
IDLE_LEVEL=smoke  # the health check's level on a node without jobs

conf=${0%/*}/rocm-doctor.conf
[ -e "$conf" ] || conf=/etc/rocm-doctor.conf
# shellcheck disable=SC1090
[ ! -e "$conf" ] || . "$conf"
export PATH
node=${SLURMD_NODENAME:-$(hostname -s)}

# check_node LEVEL: fails, having drained the node, only for a fault of the node itself.
check_node() {
    # shellcheck disable=SC2086
    reason=$("$DOCTOR" --level "$1" --scope node --output reason $OPTIONS)
    [ $? = 1 ] && [ -n "$reason" ] || return 0
    scontrol update NodeName="$node" State=DRAIN Reason="rocm-doctor: $reason"
    return 1
}
