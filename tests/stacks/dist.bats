#!/usr/bin/env bats
# The portable file, the wheel, the Debian package and an install, each made from a fresh clone and run outside it.

load ../lib/common
load ../lib/images

setup_file() {
    export CLONE=$BATS_FILE_TMPDIR/clone
    git clone -q "$ROOT" "$CLONE"
    mkdir -p "$ROOT/.cache"
    ln -s "$ROOT/.cache" "$CLONE"
    MAKEFLAGS='' make -s -C "$CLONE" wheel deb BUILD=build
}

setup() {
    isolate
    cd "$BATS_TEST_TMPDIR" || return
    machine rx7900xtx
    fake_rocm
}

# The whole diagnosis, with its children.
diagnoses() {
    DOCTOR=$1 replay_with_rocm
    is_healthy
    expect 'check("dnn.conv").status == "pass"'
}

@test "the file is under 5 MB, and runs on glibc 2.28 and on Debian unstable's" {
    local file=$CLONE/build/dist/rocm-doctor loader
    [ "$(stat -c %s "$file")" -lt 5000000 ]
    diagnoses "$file"

    loader=$("$ROOT/ci/tool.sh" ld-2.28.so sysroot_linux-64=2.28 x86_64-conda-linux-gnu/sysroot/lib64/ld-2.28.so)
    cp "$file" old
    patchelf --set-interpreter "$loader" --force-rpath --set-rpath "${loader%/*}" old
    CC=$("$ROOT/ci/zig.sh") build_fake fake.so -O2
    for library in "$ROCM"/lib/lib*; do ln -sf fake.so "$library"; done
    diagnoses "$PWD/old"

    run -1 restricted -v "$file:/rocm-doctor" --entrypoint /rocm-doctor "$("$ROOT/docker/base.sh" debian:unstable-slim)" --no-gpu
    [[ $output == *rocm-not-installed* ]]
}

@test "pip installs the wheel" {
    $PYTHON -m venv venv
    venv/bin/pip install --no-index "$CLONE"/build/dist/*.whl
    diagnoses venv/bin/rocm-doctor
}

@test "dpkg installs the package" {
    run -0 engine run --rm --network none -v "$CLONE/build/dist:/dist:ro" -v "$M:/machine:ro" "$("$ROOT/docker/base.sh" debian:trixie-slim)" \
        sh -c 'dpkg -i /dist/*.deb && /sbin/ldconfig -p | grep libxlr && rocm-doctor --sysroot /machine'
    [[ $output == *'RX 7900 XTX'* ]]
}

@test "make install" {
    MAKEFLAGS='' make -sj2 -C "$CLONE" install BUILD=build PREFIX="$PWD/prefix"
    rm -r "$CLONE/build/bin"
    diagnoses prefix/bin/rocm-doctor
}
