#!/bin/bash
# Fails unless all that FLAVOUR promises loads, in the release that ROW promises.
set -euo pipefail

# shellcheck source=docker/inside/debian.bash
source "$(dirname "$0")/debian.bash"

report=$(rocm-doctor --no-gpu --verbose) || { echo "$report" && exit 1; }
promised=('hip.load')
[ -z "$suite" ] || promised+=("rocm.install *ROCm $ROW")
[ "$FLAVOUR" = slim ] || promised+=(blas.registered)
[[ $FLAVOUR = slim || (-n $suite && $(field default) != *miopen*) ]] || promised+=(dnn.registered)
[ "$FLAVOUR" != jax ] || promised+=(jax.plugin jax.import jax.toolchain)
for check in "${promised[@]}"; do
    grep -m1 "^ *ok *$check" <<<"$report" || { printf '%s\nThis image does not pass: %s\n' "$report" "$check" && exit 1; }
done
