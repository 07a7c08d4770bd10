#!/usr/bin/env bats
# Finding every ROCm, its release, and the one that programs would load.

load ../lib/common

setup() {
    isolate
    export HOME=$BATS_TEST_TMPDIR
}

# hip_in PREFIX [FILE-VERSION]: a HIP of its own, without a version file.
hip_in() {
    mkdir -p "$1/lib"
    cp "$BUILD/tests/libfake.so" "$1/lib/libamdhip64.so.${2:-7.15.26333}"
    ln -sf "libamdhip64.so.${2:-7.15.26333}" "$1/lib/libamdhip64.so.7"
}

found() { json --no-gpu --level quick "$@"; }

@test "all are listed, and the one in use follows the loader: LD_LIBRARY_PATH, pip, ROCM_PATH, conda" {
    local site=$HOME/venv/lib/python3.12/site-packages
    hip_in "$HOME/a"
    hip_in "$HOME/b"
    hip_in "$HOME/conda"
    hip_in "$site/_rocm_sdk_core"
    hip_in "$site/torch"
    export LD_LIBRARY_PATH=/no/such:$HOME/a/lib VIRTUAL_ENV=$HOME/venv ROCM_PATH=$HOME/b CONDA_PREFIX=$HOME/conda
    found
    matches_schema
    expect "[.installations[].path | select(startswith(\"$HOME\")) | split(\"/\")[-1]] == [\"a\", \"_rocm_sdk_core\", \"b\", \"conda\", \"torch\"]"
    expect '.rocm == .installations[0] and .rocm.found_through == "LD_LIBRARY_PATH" and (check("rocm.install").summary | contains("which PyTorch uses"))'
    found --rocm "$HOME/b"
    expect ".rocm.path == \"$HOME/b\" and (.installations | length >= 5)"
}

@test "a library in the current folder is not taken for ROCm" {
    hip_in "$ROCM"
    cd "$ROCM/lib"
    LD_LIBRARY_PATH=:. found
    expect "all(.installations[]; .path != \"$ROCM\")"
}

@test "ROCm 10's release comes from its files, and never from HIP's 7.15" {
    hip_in "$ROCM"
    found --rocm "$ROCM"
    expect '.rocm.version == null'
    mkdir -p "$ROCM/include/rocm-core" "$ROCM/.info"
    printf '#define ROCM_VERSION_%s\n' 'MAJOR   10' 'MINOR   1' 'PATCH   0' >"$ROCM/include/rocm-core/rocm_version.h"
    found --rocm "$ROCM"
    expect '.rocm.version == "10.1.0"'
    printf '10.0.0\r\n' >"$ROCM/.info/version"
    found --rocm "$ROCM"
    expect '.rocm | .version == "10.0.0" and .packaging == "amd"'
    hip_in "$HOME/core-10.0"
    found --rocm "$HOME/core-10.0"
    expect '.rocm.version == "10.0"'
}

@test "an older release comes from HIP's name" {
    hip_in "$HOME/amd" 6.2.60204
    found --rocm "$HOME/amd"
    expect '.rocm.version == "6.2.4"'
    hip_in "$HOME/built" 7.2.53211
    found --rocm "$HOME/built"
    expect '.rocm.version == "7.2"'
}

@test "pip, with its libraries in another package; PyTorch's own copy; conda; a module" {
    local site=$HOME/venv/lib/python3.12/site-packages
    hip_in "$site/_rocm_sdk_core"
    mkdir -p "$site/rocm_sdk_core-10.0.0a20260901.dist-info" "$site/_rocm_sdk_libraries_gfx110X/lib"
    ln -s "$site/_rocm_sdk_core/lib/libamdhip64.so.7" "$site/_rocm_sdk_libraries_gfx110X/lib/librocblas.so.5"
    VIRTUAL_ENV=$HOME/venv json --no-gpu
    expect '(.rocm | .version == "10.0.0" and .packaging == "pip") and check("blas.registered").status == "pass"'

    hip_in "$site/torch"
    mkdir "$site/torch-2.5.1+rocm6.2.4.dist-info"
    found --rocm "$site/torch"
    expect '.rocm.version == "6.2.4"'

    hip_in "$HOME/conda"
    mkdir "$HOME/conda/conda-meta" && touch "$HOME/conda/conda-meta/hip-runtime-amd-6.3.3-h5b1f2a1_1.json"
    CONDA_PREFIX=$HOME/conda found
    expect '.rocm | .version == "6.3.3" and .packaging == "conda"'

    hip_in "$HOME/apps"
    LOADEDMODULES=gcc/13:rocm/6.4 ROCM_PATH=$HOME/apps found
    expect '.rocm.packaging == "module"'
}

@test "the distribution's real HIP has its package's release" {
    local version
    version=$(dpkg-query -W -f '${Version}' libamdhip64-5) || skip "Debian's libamdhip64-5 is not installed"
    found --rocm /usr
    expect ".rocm | .packaging == \"distribution\" and .version == \"${version%-*}\""
}
