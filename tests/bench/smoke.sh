#!/bin/bash
# The smoke level against a bare HIP program that runs the same kernels. It needs a GPU, or GPU_LAUNCHER.
# Usage: smoke.sh DOCTOR KERNEL_FOLDER
# shellcheck source=tests/bench/compare.bash
source "$(dirname "$0")/compare.bash"

cd "$scratch"
export ROCR_VISIBLE_DEVICES=${ROCR_VISIBLE_DEVICES:-0}
# shellcheck disable=SC2086
if ! ${GPU_LAUNCHER:-} "$1" --level smoke --json >report; then
    echo "smoke level: not measured: $(jq -r .verdict.summary report)"
    exit 0
fi
cc -O2 "$ROOT/tests/bench/bare.c" "$(jq -r .rocm.hip_library report)" -Wl,-rpath,"$(dirname "$(jq -r .rocm.hip_library report)")" -o bare
bare="${GPU_LAUNCHER:-} ./bare '$2/$(jq -r 'first(.gpus[] | select(.visible)).gfx' report).hsaco'"
eval "AMD_COMGR_CACHE=0 $bare"
# 0.77 is 1 / 1.3. HIP compiles its copying kernels at each start, unless it has cached them; the doctor never has.
for cache in 0:cold 1:warm; do
    compare 10 0.77 null 'smoke level' "${GPU_LAUNCHER:-} '$1' --level smoke --json" \
        "bare HIP, ${cache#*:}" "env AMD_COMGR_CACHE=${cache%:*} AMD_COMGR_CACHE_DIR=$scratch/cache $bare"
done
