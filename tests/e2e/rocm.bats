#!/usr/bin/env bats
# Finding ROCm, what its libraries' errors mean, and the good verdicts. The libraries are the fake.

load ../lib/common

setup() {
    isolate
    machine rx7900xtx
    fake_rocm
}

@test "a GPU without ROCm" {
    rm "$ROCM"/lib/*
    replay_with_rocm
    fails_with rocm-not-installed
    expect "check(\"rocm.install\").evidence[0] | contains(\"$ROCM\")"
}

@test "ROCm is found as programs find it: LD_LIBRARY_PATH, then ROCM_PATH" {
    local first=$ROCM
    ROCM=$BATS_TEST_TMPDIR/second
    fake_rocm 6.4.1
    LD_LIBRARY_PATH=/no/such:$first/lib ROCM_PATH=$ROCM json --no-gpu
    expect ".rocm | .path == \"$first\" and .version == \"7.2.4\""
    LD_LIBRARY_PATH='' ROCM_PATH=$ROCM json --no-gpu
    expect ".rocm | .path == \"$ROCM\" and .version == \"6.4.1\""
}

@test "a library in the current folder is not taken for ROCm" {
    cd "$ROCM/lib"
    LD_LIBRARY_PATH=:. FAKE=abort:load json --no-gpu --level quick
    expect ".rocm.hip_library | startswith(\"/\") and (startswith(\"$ROCM\") | not)"
}

@test "without a version file the release comes from HIP's name, where that gives it" {
    rm -r "$ROCM/.info"
    for pair in 6.2.60204=\"6.2.4\" 7.2.53211=\"7.2\" 7.15.26333=null; do
        cp "$BUILD/tests/libfake.so" "$ROCM/lib/libamdhip64.so.${pair%=*}"
        ln -sf "libamdhip64.so.${pair%=*}" "$ROCM/lib/libamdhip64.so.7"
        replay --rocm "$ROCM"
        expect ".rocm.version == ${pair#*=}"
    done
}

@test "rocBLAS and MIOpen are optional" {
    rm "$ROCM"/lib/{librocblas,libMIOpen}*
    replay_with_rocm
    expect_verdict supported 0
    expect 'check("blas.registered").status == "skip" and check("dnn.conv").status == "skip"'
}

@test "a missing dependency" {
    echo 'int needed;' | "${CC:-cc}" -shared -xc - -o "$ROCM/lib/libneeded.so"
    build_fake libamdhip64.so.7 -L"$ROCM/lib" -Wl,--no-as-needed -lneeded
    replay --rocm "$ROCM" --level smoke
    is_healthy
    rm "$ROCM/lib/libneeded.so"
    replay_with_rocm
    fails_with missing-dependency-library
    says libneeded.so
}

@test "a file that is no library" {
    rm "$ROCM/lib/libMIOpen.so.1"
    echo 'not a library' >"$ROCM/lib/libMIOpen.so.1"
    replay_with_rocm
    fails_with library-broken
}

@test "a rocBLAS that brings another HIP" {
    build_fake librocblas.so.5
    replay_with_rocm
    fails_with two-rocm-copies-in-process
}

@test "what the libraries print gives the cause away" {
    local find=error:miopenFindConvolutionForwardAlgorithm=7
    FAKE=abort:rocblas_sgemm FAKE_SAYS='rocBLAS error: Cannot read TensileLibrary.dat' replay_with_rocm
    fails_with rocblas-tensile-missing
    FAKE=$find FAKE_SAYS='hip runtime failed to load.' replay_with_rocm
    fails_with unversioned-so-missing
    FAKE=$find FAKE_SAYS='sh: 1: /usr/bin/clang++-21: not found' replay_with_rocm
    fails_with miopen-jit-compiler
    FAKE=$find FAKE_SAYS="fatal error: 'limits' file not found" replay_with_rocm
    fails_with miopen-jit-headers
    FAKE=error:tuned=7 FAKE_SAYS='Failed to load kernel source: Conv_Winograd.s' replay_with_rocm
    warns_with miopen-kernels-stripped
    FAKE=error:tuned=7 replay_with_rocm
    fails_with vendor-call-failed
    FAKE=abort:tuned replay_with_rocm
    fails_with probe-crashed
}

@test "support is by product: the W6800 is listed, and the RX 6800 with the same target is not" {
    machine w6800
    FAKE_GPUS=gfx1030@03 replay_with_rocm
    expect_verdict supported 0
    machine rx6800
    FAKE_GPUS=gfx1030@03 replay_with_rocm
    expect_verdict unofficial 0
    is_healthy
}

@test "a ROCm newer than the tables is unofficial" {
    fake_rocm 12.0.0
    replay_with_rocm
    expect_verdict unofficial 0
}

@test "a deprecated GPU is supported, with a warning" {
    machine radeon7
    fake_rocm 6.2.4
    FAKE_GPUS=gfx906@03 replay_with_rocm
    expect_verdict supported 0
    warns_with gpu-deprecated
}

@test "an unknown GPU gets its family's generic code" {
    machine 110509
    FAKE_GPUS=gfx1159@03 replay_with_rocm
    expect_verdict unofficial 0
    expect 'check("kernel.matmul").evidence == ["code for gfx11-generic"]'
}

@test "no kernel for the target is unknown: without a family, or when HIP refuses generic code" {
    machine 130000
    FAKE_GPUS=gfx1300@03 replay_with_rocm
    expect_verdict unknown 2
    expect '.verdict.cause == "no-kernel-for-target"'
    matches_schema
    machine 110509
    FAKE_GPUS=gfx1159@03 FAKE=error:hipModuleLoadData=209 replay_with_rocm
    expect_verdict unknown 2
    says 'no kernel for this target'
}

@test "HIP refusing the GPU's own code is a failure" {
    FAKE=error:hipModuleLoadData=209 replay_with_rocm
    fails_with vendor-call-failed
}
