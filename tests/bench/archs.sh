#!/bin/bash
# rocm-doctor archs against llvm-objdump --offloading on one library, in one run, and the doctor's peak memory.
# Usage: archs.sh DOCTOR LIBRARY
set -euo pipefail

summary=$(cd "$(dirname "$0")" && pwd)/summary.jq
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# llvm-objdump writes what it finds beside the library.
ln -s "$2" "$scratch/library"
cd "$scratch"

hyperfine --shell=none --warmup 1 --runs 5 --style none --export-json times.json \
    -n archs "'$1' archs library --json" -n llvm-objdump 'llvm-objdump-22 --offloading library' 2>/dev/null
/usr/bin/time -f %M -o peak "$1" archs library --json >/dev/null
jq -r --argjson peak "$(tail -1 peak)" --argjson limit 64 -f "$summary" times.json
