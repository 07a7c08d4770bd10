#!/bin/bash
# rocm-doctor archs against llvm-objdump --offloading on one library. Usage: archs.sh DOCTOR LIBRARY
# shellcheck source=tests/bench/compare.bash
source "$(dirname "$0")/compare.bash"

# llvm-objdump writes what it finds beside the library.
ln -s "$2" "$scratch/library"
cd "$scratch"
"$1" archs library >/dev/null
compare 5 25 64 archs "'$1' archs library --json" llvm-objdump 'llvm-objdump-22 --offloading library'
