#!/usr/bin/env bats
# One image, as its users run it: the slim one of the latest release, unless ROCM and FLAVOUR name another.

load ../lib/common
load ../lib/images

setup_file() {
    export RELEASE=${ROCM:-7.2}
    build_image FLAVOUR="${FLAVOUR:-slim}"
    export IMAGE
}

setup() {
    isolate
    cd "$BATS_TEST_TMPDIR" || return
}

@test "its ROCm loads, for any user on a read-only root" {
    sound_image "$RELEASE"
}

@test "without arguments it diagnoses, and with a program's name it runs that" {
    run -1 restricted "$IMAGE"
    [[ $output == rocm-doctor*', in '* ]]
    [ "$(echo "expr 6 '*' 7" | restricted -i "$IMAGE" bash)" = 42 ]
    image_json support --gpu 7900xtx --rocm 6.4
    expect '.rocm.status == "supported"'
}

@test "on a machine with a GPU, and without its devices, it says which flags to add" {
    machine rx7900xtx
    chmod -R a+rX "$M"
    status=0
    restricted -v "$M/sys/class:/sys/class:ro" -v "$M/sys/bus:/sys/bus:ro" "$IMAGE" --json >"$REPORT" || status=$?
    fails_with device-not-passed
    fix_has '--device /dev/kfd --device /dev/dri'
}
