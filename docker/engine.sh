#!/bin/bash
# Runs docker if its engine answers, and else podman, with what a restricted machine needs. ENGINE names one.
# Usage: engine.sh COMMAND ARGUMENT...
set -euo pipefail

if [ "${ENGINE:-docker}" = docker ] && docker info >/dev/null 2>&1; then
    DOCKER_BUILDKIT=1 exec docker "$@"
elif [ "${ENGINE:-podman}" != podman ] || ! command -v podman >/dev/null; then
    echo "No container engine works here${ENGINE:+ as ENGINE=$ENGINE}: start docker, or install podman" >&2
    exit 1
fi

before=()
after=()
# crun refuses a mixture of both kinds of cgroup.
[ -e /sys/fs/cgroup/cgroup.controllers ] || ! command -v runc >/dev/null || before=(--runtime runc)
processes=$(ulimit -Hu | cat - /proc/sys/kernel/pid_max | grep -v unlimited | sort -n | sed -n 1p)
case $1 in
build) after=(--isolation chroot) ;;&
# Without CAP_SYS_RESOURCE, podman's own limits are out of reach.
build | run) after+=(--ulimit "nofile=$(ulimit -Sn):$(ulimit -Hn)" --ulimit "nproc=$processes") ;;
esac
exec podman "${before[@]}" "$1" "${after[@]}" "${@:2}"
