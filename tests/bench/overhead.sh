#!/bin/bash
# Builds and runs overhead.c against the shared libxlr. Usage: overhead.sh BUILD
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/lib"
cc -O2 -shared -fPIC -DNULL_HIP "$root/tests/bench/overhead.c" -o "$scratch/lib/libamdhip64.so.7"
cc -O2 "-I$root"/{.,runtime,runtime/include} "$root/tests/bench/overhead.c" -L"$1/lib" -lxlr -o "$scratch/overhead"
LD_LIBRARY_PATH=$1/lib "$scratch/overhead" "$scratch"
