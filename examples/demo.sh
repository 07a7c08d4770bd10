#!/bin/sh
# Diagnoses each example machine. They are recordings that were written for the purpose, not taken from hardware.
# Usage: demo.sh DOCTOR
set -eu
doctor=$(realpath "$1")
cd "$(dirname "$0")/.."

for manifest in examples/*/rocm-doctor-recording.json; do
    printf '\n=== %s (a made-up recording) ===\n' \
        "$(sed -n 's/.*"about": "\(.*\)",/\1/p' "$manifest")"
    # Status 1 is a fault found, which is what most examples are for.
    "$doctor" --sysroot "${manifest%/*}" || [ $? -eq 1 ]
done
