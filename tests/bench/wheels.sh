#!/bin/bash
# rocm-doctor wheels against pip's dry run on one wheelhouse of JAX, in one run, and the doctor's peak memory.
# Usage: wheels.sh DOCTOR FOLDER
set -euo pipefail

summary=$(cd "$(dirname "$0")" && pwd)/summary.jq
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
ln -s "$2" "$scratch/wheels"
cd "$scratch"
/usr/bin/python3 -m venv venv
PATH=$scratch/venv/bin:$PATH

hyperfine --shell=none --warmup 1 --runs 10 --style none --export-json times.json \
    -n wheels "'$1' wheels wheels jax jax-rocm7-plugin --json" \
    -n pip 'pip --isolated install --dry-run --no-index --find-links wheels jax jax-rocm7-plugin' 2>/dev/null
/usr/bin/time -f %M -o peak "$1" wheels wheels jax jax-rocm7-plugin --json >/dev/null
jq -r --argjson peak "$(tail -1 peak)" --argjson limit 64 -f "$summary" times.json
