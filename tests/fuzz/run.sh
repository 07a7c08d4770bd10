#!/bin/bash
# Runs the fuzz targets from their seeds. With 0 seconds each makes a fixed number of tries with a fixed seed.
# What makes a target fail is kept in BUILD. Usage: run.sh BUILD SECONDS [TARGET...]
set -euo pipefail

ROOT=$(cd "$(dirname "$0")/../.." && pwd)
build=$(cd "$1" && pwd)
length=(-max_total_time="$2")
[ "$2" != 0 ] || length=(-runs=5000 -seed=1)
targets=("${@:3}")
[ $# -gt 2 ] || mapfile -t targets < <(basename -s .c "$ROOT"/tests/fuzz/*.c)
BATS_TEST_TMPDIR=$(mktemp -d)
trap 'rm -rf "$BATS_TEST_TMPDIR"' EXIT
M=$BATS_TEST_TMPDIR/machine
mkdir "$M"
for file in lib/{machine,files,python} fuzz/seeds; do
    # shellcheck source=/dev/null
    source "$ROOT/tests/$file.bash"
done

# msgpack asks for as much memory as a list claims to need, and copes with a refusal.
export ASAN_OPTIONS=allocator_may_return_null=1:max_allocation_size_mb=256:quarantine_size_mb=64
failed=0
for target in "${targets[@]}"; do
    corpus=$BATS_TEST_TMPDIR/corpus-$target
    mkdir "$corpus"
    (cd "$corpus" && "seed_$target")
    if (cd "$M" && "$build/fuzzers/$target" "${length[@]}" -max_len=16384 -timeout=20 -malloc_limit_mb=2000000 \
        -artifact_prefix="$build/$target-" "$corpus" 2>"$corpus.log"); then
        echo "$target: clean: $(sed -n 's/^#\([0-9]*\)\tDONE *cov: \([0-9]*\).*/\1 inputs, \2 edges/p' "$corpus.log")"
    else
        grep -v '^#[0-9]' "$corpus.log" | tail -60
        echo "$target: FAILED"
        failed=1
    fi
done
exit $failed
