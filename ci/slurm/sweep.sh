#!/bin/sh
# Diagnoses these nodes as one job, which touches only the GPUs that it is given, and compares them.
# Usage: sweep.sh HOSTLIST [SRUN-OPTION]...   such as: sweep.sh 'n[001-500]' --gpus-per-node 8
own_path=$PATH
# shellcheck source=ci/slurm/settings.sh
. "${0%/*}/settings.sh"
PATH=$own_path:$PATH

hosts=${1:?Usage: sweep.sh HOSTLIST [SRUN-OPTION]...}
shift
# A node that is down would keep the job waiting. It shows as never reported.
up=$(sinfo --noheader --nodes "$hosts" --states idle,mixed,allocated --Node --format '%N %T' | awk '$2 ~ /^(idle|mixed|allocated)$/ {print $1}' | sort -u | paste -sd,)
# shellcheck disable=SC2086
{ [ -z "$up" ] || srun --nodelist "$up" --ntasks-per-node 1 --kill-on-bad-exit=0 --label "$@" "$DOCTOR" --level "${LEVEL:-smoke}" --output jsonl $OPTIONS; } |
    "$DOCTOR" fleet - --expect "$hosts" ${HTML:+--html "$HTML"}
