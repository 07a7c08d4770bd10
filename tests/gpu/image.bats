#!/usr/bin/env bats
# The full diagnosis inside an image and inside its SIF: those that GPU_IMAGE and GPU_SIF name. An emulator's folder
# is given as GPU_MOUNT; without it they get the real devices.

load gpu
load ../lib/images

setup() { REPORT=$BATS_TEST_TMPDIR/report.json; }

# passes_inside COMMAND...: which runs its further arguments in the container.
passes_inside() {
    status=0
    # shellcheck disable=SC2086
    "$@" ${GPU_LAUNCHER:-} rocm-doctor --timeout "${GPU_TIMEOUT:-900}" --json >"$REPORT" || status=$?
    is_healthy
    expect '[check("kernel.matmul", "blas.gemm", "dnn.conv", "dnn.conv_tuned", "dnn.dropout", "dnn.rnn").status] | unique == ["pass"]'
}

@test "the image, as any user on a read-only root" {
    [ -n "${GPU_IMAGE:-}" ] || skip "GPU_IMAGE names none"
    local flags=(-v "${GPU_MOUNT:-}:${GPU_MOUNT:-}:ro" -e ROCJITSU_RUNTIME_DIR=/dev/shm/emulator)
    [ -n "${GPU_MOUNT:-}" ] || flags=(--device /dev/kfd --device /dev/dri --group-add "$(stat -c %g /dev/kfd)")
    passes_inside restricted "${flags[@]}" "$GPU_IMAGE"
}

@test "the SIF, as an ordinary user with --containall" {
    [ -n "${GPU_SIF:-}" ] || skip "GPU_SIF names none"
    passes_inside run_sif --containall --bind "${GPU_MOUNT:-/dev/kfd,/dev/dri}" "$GPU_SIF"
}
