#!/bin/bash
# rocm-doctor wheels against pip's dry run on one wheelhouse of JAX. Usage: wheels.sh DOCTOR FOLDER
# shellcheck source=tests/bench/compare.bash
source "$(dirname "$0")/compare.bash"

ln -s "$2" "$scratch/wheels"
cd "$scratch"
/usr/bin/python3 -m venv venv
PATH=$scratch/venv/bin:$PATH
ours="'$1' wheels wheels jax jax-rocm7-plugin --json"
peer='pip --isolated install --dry-run --no-index --find-links wheels jax jax-rocm7-plugin'
eval "$ours && $peer" >/dev/null
compare 10 20 null wheels "$ours" pip "$peer"
