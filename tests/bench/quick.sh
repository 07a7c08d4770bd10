#!/bin/bash
# The quick level on a recorded machine against a bare rocm-smi call, in one run, and the doctor's peak memory.
# Usage: quick.sh DOCTOR RECORDING   (a folder, or a .tar.gz that holds one)
set -euo pipefail

doctor=$1
recording=$2
if [ ! -e "$recording" ]; then
    echo "There is no $recording. Name a recording: make bench RECORDING=DIR" >&2
    exit 2
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
if [ -f "$recording" ]; then
    tar -xzf "$recording" -C "$scratch" --strip-components=1
    recording=$scratch
fi

# Debian's own Python, and no wrapper that a version manager has put first, which would flatter the ratio.
PATH=/usr/bin:/bin:/opt/rocm/bin hyperfine --shell=none --ignore-failure --warmup 10 --runs 100 --style none \
    --export-json "$scratch/times.json" -n 'quick level' "'$doctor' --sysroot '$recording' --level quick --json" \
    -n rocm-smi rocm-smi 2>/dev/null
/usr/bin/time -f %M -o "$scratch/peak" "$doctor" --sysroot "$recording" --level quick --json >/dev/null || true

jq -r --argjson peak "$(tail -1 "$scratch/peak")" --argjson limit 10 -f "$(dirname "$0")/summary.jq" "$scratch/times.json"
