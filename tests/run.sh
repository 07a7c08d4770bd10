#!/bin/bash
# Runs the tests that make has built, and ends with their count.
# Usage: run.sh BUILD e2e|gpu|image|stacks
set -uo pipefail

BUILD=$(cd "$1" && pwd) || exit 2
export BUILD
cd "$(dirname "$0")/.." || exit 2
scratch=$(mktemp -d) || exit 2
trap 'rm -rf "$scratch"' EXIT

# A program that dies without reporting a failure still counts as one.
suite() {
    "$@" 2>&1 | tee "$scratch/last"
    local status=${PIPESTATUS[0]}
    if [ "$status" -ne 0 ] && ! grep -q '^not ok [0-9]' "$scratch/last"; then
        echo "not ok 0 $1 ended with status $status" | tee -a "$scratch/last"
    fi
    cat "$scratch/last" >>"$scratch/all"
}

if [ "$2" = e2e ]; then
    for source in tests/unit/*.c; do
        # PoCL and its compiler keep memory until the process ends.
        LSAN_OPTIONS=suppressions=$PWD/tests/unit/leaks.supp:print_suppressions=0 POCL_CACHE_DIR=$scratch/pocl \
            CMOCKA_MESSAGE_OUTPUT=TAP suite "$BUILD/tests/$(basename "$source" .c)"
    done
fi
suite bats --tap "tests/$2"

awk '/^not ok [0-9]/ {failed++} /^ok [0-9]/ {if (tolower($0) ~ /# skip/) skipped++; else passed++}
     END {printf "%d passed, %d failed, %d skipped\n", passed, failed, skipped; exit failed || !passed}' "$scratch/all"
