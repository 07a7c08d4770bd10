# shellcheck shell=bash
# Runs programs on whatever GPU is there, under $GPU_LAUNCHER if it is set.

# shellcheck source=tests/lib/common.bash
source "$BATS_TEST_DIRNAME/../lib/common.bash"

# on_gpu [NAME=VALUE...] PROGRAM ARGUMENT...
on_gpu() {
    # shellcheck disable=SC2086
    ${GPU_LAUNCHER:-} env "$@" </dev/null
}

# gpu_json [NAME=VALUE...] -- ARGUMENT...: like json.
gpu_json() {
    local variables=()
    while [ "$1" != -- ]; do
        variables+=("$1")
        shift
    done
    status=0
    on_gpu "${variables[@]}" "$DOCTOR" "${@:2}" --timeout "${GPU_TIMEOUT:-900}" --json >"$REPORT" || status=$?
}
