#!/usr/bin/env bats
# The quick level's predictions against what the real HIP does.

load gpu

setup() {
    isolate
    gpu_json -- --level quick
    expect '[.gpus[] | select(.visible)] | length > 0'
    GFX=$(jq -r '[.gpus[] | select(.visible)][0].gfx' "$REPORT")
}

# agrees NAME=VALUE...: the same GPUs, in the same order.
agrees() {
    gpu_json "$@" -- --level quick
    local predicted
    predicted=$(jq -c '[.gpus | map(select(.visible)) | sort_by(.hip_ordinal)[] | .pci[:10]]' "$REPORT")
    gpu_json "$@" -- devices
    echo "$*: predicted $predicted"
    expect "[.devices[] | select(.platform == \"rocm\") | .pci[:10]] == $predicted"
}

@test "each variable alone" {
    for value in '' 0 1 1,0 0,0,1 '0, 1' 01 0x1 +0 -1 0,9,1 '0,' '"1,0"' all; do
        agrees "ROCR_VISIBLE_DEVICES=$value"
        agrees "HIP_VISIBLE_DEVICES=$value"
    done
}

@test "variables together" {
    agrees ROCR_VISIBLE_DEVICES=1 CUDA_VISIBLE_DEVICES=1
    agrees ROCR_VISIBLE_DEVICES=1 HIP_VISIBLE_DEVICES=0
    agrees ROCR_VISIBLE_DEVICES=1,0 HIP_VISIBLE_DEVICES=1
    agrees HIP_VISIBLE_DEVICES= CUDA_VISIBLE_DEVICES=0
    agrees HIP_VISIBLE_DEVICES=0 CUDA_VISIBLE_DEVICES=-1
    agrees 'HIP_VISIBLE_DEVICES=""' CUDA_VISIBLE_DEVICES=1
    agrees CUDA_VISIBLE_DEVICES=-1
    agrees GPU_DEVICE_ORDINAL=9
}

@test "UUIDs" {
    local id uuid
    gpu_json -- --level quick
    id=$(on_gpu sh -c 'cat /sys/class/kfd/kfd/topology/nodes/*/properties' | sed -n 's/^unique_id //p' | tail -1)
    [ "${id:-0}" != 0 ] || skip "the GPU has no unique id"
    uuid=$(printf 'GPU-%016x' "$id")
    for value in "$uuid" "${uuid^^}" "${uuid:0:9}" "${uuid}0" "$uuid,0"; do
        agrees "ROCR_VISIBLE_DEVICES=$value"
        agrees "HIP_VISIBLE_DEVICES=$value"
    done
}

@test "an override that the doctor calls malformed does leave HIP without a GPU" {
    for value in "$GFX" 11.0 11.0.0.0; do
        gpu_json "HSA_OVERRIDE_GFX_VERSION=$value" -- --level smoke
        expect '.verdict.cause == "gfx-override-malformed"'
        gpu_json "HSA_OVERRIDE_GFX_VERSION=$value" -- devices
        expect 'all(.devices[]; .platform != "rocm")'
    done
}

@test "an override renames the GPU to HIP as predicted, and the report keeps its real target" {
    local other name
    case $GFX in
    gfx950) other=9.4.2 name=gfx942 ;;
    gfx942) other=9.5.0 name=gfx950 ;;
    gfx1100) other=11.0.1 name=gfx1101 ;;
    gfx11*) other=11.0.0 name=gfx1100 ;;
    gfx103[1-6]) other=10.3.0 name=gfx1030 ;;
    *) skip "$GFX has no close relative to pass for" ;;
    esac
    gpu_json "HSA_OVERRIDE_GFX_VERSION=$other" -- --level quick
    expect "(check(\"gpu.override\").summary | contains(\"run $name code\")) and any(.gpus[]; .gfx == \"$GFX\")"
    gpu_json "HSA_OVERRIDE_GFX_VERSION=$other" -- devices
    expect "[.devices[] | select(.platform == \"rocm\") | .target | startswith(\"$name\")] | length > 0 and all"
}
