#!/usr/bin/env bats
# What HIP will see, and as what. tests/gpu holds the same predictions against real HIP.

load ../lib/common

setup() {
    isolate
    machine mi210 mi210 mi210 mi210
}

ordinals() { expect "[.gpus[].hip_ordinal] == $1"; }

@test "the two variables compose, each on the numbers that the last one left" {
    ROCR_VISIBLE_DEVICES=3,1,2 HIP_VISIBLE_DEVICES=1,0 replay
    is_healthy
    ordinals '[null, 0, null, 1]'
}

@test "HIP's variable masks CUDA's, even when empty" {
    HIP_VISIBLE_DEVICES=2 CUDA_VISIBLE_DEVICES=-1 replay
    is_healthy
    HIP_VISIBLE_DEVICES='' CUDA_VISIBLE_DEVICES=0 replay
    fails_with visible-devices
    fix_has 'unset HIP_VISIBLE_DEVICES'
}

@test "each variable can hide every GPU" {
    for setting in ROCR_VISIBLE_DEVICES= ROCR_VISIBLE_DEVICES=4 CUDA_VISIBLE_DEVICES=-1 HIP_VISIBLE_DEVICES=all; do
        export "${setting?}"
        replay
        unset "${setting%=*}"
        fails_with visible-devices
        fix_has "unset ${setting%=*}"
        ordinals '[null, null, null, null]'
    done
}

@test "GPU_DEVICE_ORDINAL means nothing to HIP" {
    GPU_DEVICE_ORDINAL=9 replay
    ordinals '[0, 1, 2, 3]'
}

@test "Slurm's double filtering" {
    export SLURM_JOB_ID=1
    ROCR_VISIBLE_DEVICES=0,1 CUDA_VISIBLE_DEVICES=0,1 replay
    is_healthy
    ROCR_VISIBLE_DEVICES=2,3 CUDA_VISIBLE_DEVICES=2,3 replay
    fails_with visible-devices
    fix_has amd_gpu_env
    ROCR_VISIBLE_DEVICES=1,2 CUDA_VISIBLE_DEVICES=1,2 replay
    warns_with visible-devices
    ordinals '[null, null, 0, null]'
}

@test "a list that is cut short warns only if that loses a GPU" {
    HIP_VISIBLE_DEVICES='0, 1' replay
    warns_with visible-devices
    ROCR_VISIBLE_DEVICES=2 HIP_VISIBLE_DEVICES=0,1,2,3,4,5,6,7 replay
    is_healthy
}

@test "a manifest's variables replace the caller's" {
    manifest '.variables = {}'
    HIP_VISIBLE_DEVICES='' replay
    is_healthy
}

@test "an integrated GPU beside a discrete one, and the printed fix cures it" {
    machine raphael rx7900xtx
    replay
    warns_with mixed-gpu-archs
    apply_fix
    replay
    is_healthy
    ordinals '[null, 0]'
}

@test "a malformed override" {
    for value in gfx1030 10.3 10.3.0.0 '10.3.0 ' 9.0.a 64.0.0 ''; do
        HSA_OVERRIDE_GFX_VERSION=$value replay
        fails_with gfx-override-malformed
    done
    HSA_OVERRIDE_GFX_VERSION=9.0.10 replay
    is_healthy
}

@test "an empty override fails only if this ROCr minds it" {
    machine rx7900xtx
    fake_rocm
    HSA_OVERRIDE_GFX_VERSION='' replay_with_rocm
    warns_with gfx-override-malformed
    HSA_OVERRIDE_GFX_VERSION='' FAKE_GPUS='' replay_with_rocm
    expect '.verdict | .status == "broken" and .cause == "gfx-override-malformed"'
}

@test "an override within the family is unofficial, and the report keeps the real target" {
    machine rx6700xt
    fake_rocm
    HSA_OVERRIDE_GFX_VERSION=10.3.0 FAKE_GPUS=gfx1030@03 replay_with_rocm
    is_healthy
    expect_verdict unofficial 0
    expect '.gpus[0] | .gfx == "gfx1031" and .hip_target == "gfx1030"'
}

@test "an override makes even a listed GPU unofficial, unless it changes nothing" {
    machine rx7900xtx
    fake_rocm
    HSA_OVERRIDE_GFX_VERSION=11.0.0 replay_with_rocm
    expect_verdict supported 0
    HSA_OVERRIDE_GFX_VERSION=11.0.1 FAKE_GPUS=gfx1101@03 replay_with_rocm
    expect_verdict unofficial 0
}

@test "an override from another generation fails before any foreign code runs" {
    machine rx6800
    fake_rocm
    HSA_OVERRIDE_GFX_VERSION=11.0.0 FAKE=abort:hipInit replay_with_rocm
    fails_with gfx-override-wrong
    expect 'check("kernel.copy").blocked_by == "gpu.override"'
}

@test "a doubtful override warns, and is blamed for a crash" {
    machine rx5700xt
    fake_rocm
    export HSA_OVERRIDE_GFX_VERSION=10.3.0 FAKE_GPUS=gfx1030@03
    replay_with_rocm
    warns_with gfx-override-wrong
    FAKE=abort:hipModuleLaunchKernel replay_with_rocm
    expect '.verdict.cause == "gfx-override-wrong" and check("kernel.elementwise").scope == "environment"'
}

@test "the override for one node wins, and its number leaves out GPUs that ROCr passes over" {
    machine mi210 rx6700xt rx7900xtx
    rm "$M/dev/dri/renderD128"
    export HSA_OVERRIDE_GFX_VERSION=10.3.0
    replay
    expect '.verdict.cause == "gfx-override-wrong"'
    fix_has 'export HSA_OVERRIDE_GFX_VERSION_1=10.3.0'
    HSA_OVERRIDE_GFX_VERSION_2=11.0.0 replay
    expect 'check("gpu.override").status == "pass"'
}
