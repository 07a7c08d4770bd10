#!/usr/bin/env bats
# Vendor libraries that misbehave, played by the fake.

load ../lib/common
load ../lib/traces

# misbehaves FAULTS CHECK CAUSE TEXT. The outer limit only keeps a broken deadline from stalling the suite.
misbehaves() {
    status=0
    FAKE=$1 timeout -s KILL 60 "$DOCTOR" --sysroot "$M" --rocm "$ROCM" --level full --timeout 3 --json >"$REPORT" || status=$?
    expect_verdict broken 1
    fails_with "$3"
    expect "check(\"$2\").status == \"fail\""
    says "$4"
    matches_schema
    left_nothing
}

@test "the fake without faults is healthy, so that the others fail for their fault alone" {
    replay_with_rocm
    is_healthy
    expect 'check("dnn.conv_tuned").status == "pass"'
    left_nothing
}

@test "a hang while loading" { misbehaves hang:load hip.load probe-timeout 'dlopen(libamdhip64.so.7)'; }
@test "a hang in hipInit" { misbehaves hang:hipInit hip.devices probe-timeout 'hung in hipInit'; }
@test "a busy wait for a kernel" { misbehaves spin:smoke_scratch kernel.scratch probe-timeout hipModuleLaunchKernel; }
@test "an abort while loading" { misbehaves abort:load hip.load probe-crashed 'dlopen(libamdhip64.so.7)'; }
@test "an abort in hipMalloc" { misbehaves abort:hipMalloc kernel.copy probe-crashed 'hipMalloc (signal 6'; }
@test "an exit with status 0" {
    # A child frees nothing, and the leak check at exit() would change its status.
    ASAN_OPTIONS=detect_leaks=0 misbehaves exit:hipModuleLoadData kernel.elementwise probe-crashed 'hipModuleLoadData (exit status 0'
}
@test "a flood without end" { misbehaves gush:hipGetDeviceCount hip.devices probe-timeout hipGetDeviceCount; }
@test "a crash that leaves a child holding the pipes, and files" {
    misbehaves orphan:hipMemcpy,litter:hipMemcpy,abort:hipMemcpy kernel.copy probe-crashed hipMemcpy
    expect "check(\"kernel.copy\").evidence | any(contains(\"littered $TMPDIR/rocm-doctor-\"))"
}
@test "copies that do nothing" { misbehaves wrong:hipMemcpy kernel.copy wrong-result 'copying memory'; }
@test "launches that do nothing" { misbehaves wrong:hipModuleLaunchKernel kernel.elementwise wrong-result elementwise; }
@test "an error from a launch" { misbehaves error:smoke_double=719 kernel.double vendor-call-failed 'hipModuleLaunchKernel returned an error (719)'; }

@test "one wrong bit in any kernel" {
    for kernel in elementwise local atomics scratch half double matmul; do
        FAKE=wrong:smoke_$kernel replay_with_rocm
        fails_with wrong-result
        says "the $kernel kernel gave 1 wrong values"
    done
}

@test "wrong values from rocBLAS and from MIOpen" {
    misbehaves wrong:rocblas_sgemm blas.gemm wrong-result rocBLAS
    expect 'check("dnn.conv").blocked_by == "blas.gemm"'
    misbehaves wrong:miopenConvolutionForward dnn.conv wrong-result MIOpen
}

@test "a flood and garbage on every descriptor change nothing" {
    FAKE=flood:hipInit,garble:hipModuleLoadData replay_with_rocm
    is_healthy
    matches_schema
    [ "$(wc -c <"$REPORT")" -lt 100000 ]
    left_nothing
}

@test "missing symbols are all named" {
    build_fake libamdhip64.so.7 -DhipMalloc=gone -DhipModuleUnload=lost
    misbehaves '' hip.load library-broken 'lacks hipMalloc, hipModuleUnload'
}

@test "a hang in one probe does not cost the others" {
    misbehaves hang:rocblas_create_handle blas.gemm probe-timeout rocblas_create_handle
    expect 'check("dnn.registered").status == "pass"'
}

@test "a compiler that is still working when time runs out is not called hung" {
    FAKE=spin:miopenFindConvolutionForwardAlgorithm replay_with_rocm --timeout 3
    expect_verdict unknown 2
    expect '.verdict.summary | contains("miopenFindConvolutionForwardAlgorithm") and contains("--timeout")'
}

@test "HIP's busy wait for a library's kernel is no work" {
    FAKE_AFTER=rocblas_sgemm misbehaves spin:hipDeviceSynchronize blas.gemm probe-timeout hipDeviceSynchronize
}

@test "one bad GPU of three is named, and the others are still proven" {
    machine mi210 mi210 mi210
    export FAKE_GPUS=gfx90a@03,gfx90a@04,gfx90a@05 FAKE_ON=04
    FAKE=hang:hipDeviceSynchronize replay_with_rocm --timeout 3
    fails_with probe-timeout
    expect '[.checks[] | select(.id == "kernel.matmul") | [.device, .status]] == [[0, "pass"], [1, "skip"], [2, "pass"]]'
}

@test "independent faults are all reported" {
    FAKE=wrong:smoke_half,abort:miopenCreate replay_with_rocm
    expect '[.checks[] | select(.status == "fail") | .id] == ["kernel.half", "dnn.conv"] and .verdict.cause == "wrong-result"'
}

@test "the quick level runs no vendor code" {
    FAKE=litter:load,abort:load replay --rocm "$ROCM"
    expect_verdict untested 0
    expect 'check("rocm.install").status == "pass" and check("hip.load").status == "skip"'
}
