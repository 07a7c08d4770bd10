#!/usr/bin/env bats
# How the rest of a log ranks a line's causes and words its fix.

load ../lib/common
load ../lib/explain_fixes

NO_CODE='HIP error: invalid device function'
NO_GPU='RuntimeError: No HIP GPUs are available'
SITE=/srv/venv/lib/python3.12/site-packages
ABSENT='cannot open shared object file: No such file or directory'

setup() {
    isolate
    cd "$BATS_TEST_TMPDIR" || return
}

commands() { jq -r '.findings[0].fix.commands[]' "$REPORT"; }
examples() {
    $PYTHON "$ROOT/tests/oracles/explain_examples.py" "$@" "$ROOT"/doctor/knowledge/tables/*.json "$ROOT"/doctor/subjects/apps/*/tables.json
}

@test "every further step is given for its own example" { examples otherwise "$DOCTOR"; }

@test "every clue finds its own example" { examples clues "$BUILD/tests/clues"; }
@test "every pattern explains its own example, with no gap, no command that does not parse, and no words of a live run" {
    examples patterns "$DOCTOR"
}

@test "an override is the fix only for a GPU that has a safe relative" {
    for gpu in 'Name: gfx1031' 'Radeon RX 6700 XT' 'amdgpu: added device 1002:73df' 'AMD Radeon(TM) 680M'; do
        explain "$gpu" "$NO_CODE"
        first_is gfx-override-needed
        fix_holds HSA_OVERRIDE_GFX_VERSION=10.3.0
    done
    for gpu in 'Name: gfx1103' 'Radeon 780M' 'Radeon VII' 'Radeon AI PRO R9700'; do
        explain "$gpu" "$NO_CODE"
        first_is arch-not-compiled-in
        fix_lacks HSA_OVERRIDE
    done
}

@test "where the log names no GPU, the fix asks the machine whether an override fits" {
    explain 'import torch' 'hipErrorNoBinaryForGpu: Unable to find code object for all current devices!'
    fix_holds PyTorch
    override_for() { bash -c "rocminfo() { echo '  Name: $1'; }; $(commands | head -1)"; }
    [ "$(override_for gfx1032)" = 10.3.0 ]
    [ "$(override_for gfx90c)" = 9.0.0 ]
    [ -z "$(override_for gfx1103)" ]
}

@test "a processor's smallest GPU is taken for a second one, unless the log shows it alone" {
    local error='rocBLAS error: Cannot read TensileLibrary.dat: Illegal seek for GPU arch : gfx1036'
    explain "$error"
    first_is mixed-gpu-archs
    explain "$(device 0 gfx1036)" "$error"
    first_is rocblas-tensile-missing
    fix_holds HSA_OVERRIDE_GFX_VERSION=10.3.0
}

@test "rocBLAS's list of files decides whether an override would find any" {
    local error="rocBLAS error: Cannot read /opt/rocm/lib/rocblas/library/TensileLibrary.dat: Illegal seek for GPU arch : gfx90c"
    listed() { echo 'List of available TensileLibrary Files :' && printf '"/opt/rocm/lib/rocblas/library/TensileLibrary_lazy_%s.dat"\n' "$@"; }
    explain "$error" "$(listed gfx1030 gfx900)"
    first_is rocblas-tensile-missing
    fix_holds HSA_OVERRIDE_GFX_VERSION=9.0.0
    explain "$error" "$(listed gfx1030 gfx942)"
    fix_lacks HSA_OVERRIDE
}

@test "a list of targets without the GPU explains a crash, and no other failure" {
    explain 'cmake -DGPU_TARGETS="gfx1030;gfx1100"' 'Radeon RX 9070 XT' 'Aborted (core dumped)'
    first_is arch-not-compiled-in
    expect '.findings[0].summary | contains("gfx1030, gfx1100, and none for gfx1201")'
    explain 'cmake -DGPU_TARGETS="gfx1030;gfx12-generic"' 'Radeon RX 9070 XT' 'Aborted (core dumped)'
    expect '.findings == []'
    explain 'cmake -DGPU_TARGETS="gfx1030;gfx1100"' 'Radeon RX 9070 XT' 'main.c:1: error: unknown type'
    expect 'all(.findings[]; .cause != "arch-not-compiled-in")'
}

@test "an integrated GPU beside a discrete one is blamed, and the fix has the other's number" {
    explain "$(device 0 gfx1036)" "$(device 1 gfx1100)" "$NO_CODE"
    first_is mixed-gpu-archs
    fix_holds ROCR_VISIBLE_DEVICES=1
    explain "$(device 0 gfx1100)" "$(device 1 gfx1036)" 'found 2 ROCm devices' 'Segmentation fault'
    first_is mixed-gpu-archs
    fix_holds ROCR_VISIBLE_DEVICES=0
    explain "$(device 0 gfx1100)" "$(device 1 gfx1036)" 'HIP_VISIBLE_DEVICES=0' "$NO_CODE"
    first_is arch-not-compiled-in
    explain "$(device 0 gfx1201)" "$(device 1 gfx1036)" '-DGPU_TARGETS=gfx1100' "$NO_CODE"
    first_is arch-not-compiled-in
    explain "$(device 0 gfx1100)" "$(device 1 gfx1036)"
    expect '.findings == []'
}

@test "an override is blamed unless it fits the GPU" {
    explain 'HSA_OVERRIDE_GFX_VERSION=10.3.0' 'Radeon RX 7900 XTX' "$(device 0 gfx1030)" "$NO_CODE"
    first_is gfx-override-wrong
    fix_holds 'unset HSA_OVERRIDE_GFX_VERSION'
    explain 'HSA_OVERRIDE_GFX_VERSION=11.0.0' 'Radeon RX 6600' "$NO_CODE"
    first_is gfx-override-wrong
    fix_holds HSA_OVERRIDE_GFX_VERSION=10.3.0
    explain 'HSA_OVERRIDE_GFX_VERSION=10.3.0' 'Radeon RX 6600' "$NO_CODE"
    first_is arch-not-compiled-in
    explain 'HSA_OVERRIDE_GFX_VERSION=11.0.0' 'Radeon RX 7900 XTX' 'Memory access fault by GPU node-1'
    first_is gpu-memory-fault
    explain 'env="map[HSA_OVERRIDE_GFX_VERSION: HTTPS_PROXY:]"' 'HSA_STATUS_ERROR_INVALID_ISA'
    first_is arch-not-compiled-in
}

@test "the fix is in the terms of the program" {
    explain 'ggml_cuda_init: found 1 ROCm devices:' "$(device 0 gfx1201)" "$NO_CODE"
    fix_holds '-DGPU_TARGETS=gfx1201'
    explain 'source=server.go msg="starting llama runner"' 'ggml_cuda_init' "$(device 0 gfx1201)" "$NO_CODE"
    fix_holds Ollama
    explain 'AMD arch: gfx1201' "File \"$SITE/torch/nn/functional.py\"" "RuntimeError: $NO_CODE"
    fix_holds '/srv/venv/bin/python -m pip install'
    fix_holds PyTorch
    for gfx in gfx1201 gfx1010 gfx1032; do
        explain "tensorflow/core/common_runtime/gpu/gpu_device.cc:2015] Ignoring visible gpu device with AMDGPU version : $gfx. The supported AMDGPU versions are gfx1030, gfx900."
        first_is xla-arch-allowlist
        fix_lacks JAX
    done
    fix_holds HSA_OVERRIDE_GFX_VERSION=10.3.0
}

@test "where it ran decides why no GPU is found" {
    explain 'root@3f2a9c1b7d4e:/app# python train.py' "$NO_GPU"
    first_is device-not-passed
    fix_holds 'docker run'
    explain 'docker run --device /dev/kfd --device /dev/dri app' "$NO_GPU"
    first_is device-node-permissions
    fix_holds --group-add
    explain 'kubectl logs trainer' "$NO_GPU"
    fix_holds amd.com/gpu
    explain 'Linux version 6.6.87.2-microsoft-standard-WSL2' 'hipErrorNoDevice'
    first_is wsl-runtime
    explain 'hipErrorNoDevice' 'systemd[1]: comfy.service: Main process exited, code=exited'
    first_is device-node-permissions
    fix_holds comfy.service
    explain 'HIP_VISIBLE_DEVICES=1' 'hipErrorNoDevice'
    first_is visible-devices
    explain 'root@desktop:/app# python train.py' 'hipErrorNoDevice'
    fix_lacks docker
}

@test "a library of CUDA's in a log from ROCm blames the package that needs it" {
    explain 'torch 2.8.0+rocm6.4' "File \"$SITE/xformers/_cpp_lib.py\"" "File \"$SITE/torch/_ops.py\"" "OSError: libcudart.so.12: $ABSENT"
    first_is wrong-or-missing-framework-build
    fix_holds 'uninstall xformers'
    explain 'torch 2.8.0+rocm6.4' "File \"$SITE/torchaudio/_extension/utils.py\"" "OSError: libtorch_cuda.so: $ABSENT"
    fix_holds 'torch torchaudio --index-url'
    explain 'torch 2.8.0+rocm6.4' "File \"$SITE/vllm/platforms/cuda.py\"" "ImportError: libcuda.so.1: $ABSENT"
    fix_holds wheels.vllm.ai/rocm
    explain 'NVIDIA GeForce RTX 4090' "File \"$SITE/torch/__init__.py\"" "ImportError: libcudart.so.12: $ABSENT"
    expect '.findings == []'
}

@test "an undefined symbol of PyTorch's blames the add-on" {
    explain "ImportError: $SITE/flash_attn_2_cuda.cpython-312-x86_64-linux-gnu.so: undefined symbol: _ZN3c105ErrorC2ENS_14SourceLocationESs"
    first_is soname-skew
    fix_holds '--no-binary flash_attn flash_attn'
    explain "OSError: $SITE/torchaudio/lib/libtorchaudio.so: undefined symbol: _ZN2at4_ops9fft_irfft4callEv"
    fix_holds "\"torch==\$release\" torchaudio --index-url"
    explain "ImportError: $SITE/yaml/_yaml.so: undefined symbol: yaml_get_version"
    expect '.findings == []'
}

@test "a library of ROCm's is of another major release, or off the path" {
    explain 'ROCm version: 7.1.1' "./solver: error while loading shared libraries: libhipblas.so.2: $ABSENT"
    first_is soname-skew
    fix_holds 'built for ROCm 6'
    explain 'ROCm version: 7.1.1' "./llama-server: error while loading shared libraries: libhipblas.so.2: $ABSENT"
    fix_holds cmake
    explain 'ROCm version: 6.4.3' "./solver: error while loading shared libraries: libhipblas.so.2: $ABSENT"
    first_is missing-dependency-library
}

@test "all the libraries that ldd misses are installed at once, in the terms of the log's system" {
    explain 'librccl.so.1 => not found' 'libMIOpen.so.1 => not found'
    fix_holds 'apt-get install rccl miopen-hip'
    explain 'OS: Arch Linux' 'librccl.so.1 => not found' 'libMIOpen.so.1 => not found'
    fix_holds pacman
}

@test "any other library or version that a program for the GPU lacks is named" {
    explain "llama-server: error while loading shared libraries: libcurl.so.4: $ABSENT"
    first_is missing-dependency-library
    explain "llama-server: /lib64/libm.so.6: version \`GLIBC_2.43' not found (required by /lib64/libllama.so.0)"
    first_is system-libs-too-old
    explain "git: error while loading shared libraries: libcurl.so.4: $ABSENT"
    expect '.findings == []'
}

@test "the versions in a log are held against the known defects" {
    local hang='amdgpu: GPU reset begin!'
    explain 'amdgpu: added device 1002:1586' 'MES feature version: 1, firmware version: 0x00000083' "$hang"
    first_is bad-gpu-firmware
    expect 'any(.findings[]; .reason // "" | contains("known defect"))'
    explain 'amdgpu: added device 1002:1586' 'MES feature version: 1, firmware version: 0x00000080' "$hang"
    expect 'all(.findings[]; .reason // "" | contains("0x83") | not)'
}

@test "two releases of ROCm in one log point to a mixture, and an old one has no kpack" {
    local error='rocBLAS error: Could not load /opt/rocm-6.0.0/lib/rocblas/library/TensileLibrary_lazy_gfx1030.dat'
    explain 'torch 2.1.0+rocm5.6' "$error"
    first_is two-rocm-copies-in-process
    explain 'torch 2.3.0+rocm6.0' "$error"
    first_is rocblas-tensile-missing
    explain 'torch 2.8.0+rocm6.4' 'hipErrorInvalidImage'
    expect '.findings[0].cause != "kpack-missing-or-shadowed"'
    explain 'torch 2.10.0+rocm7.13.0' 'hipErrorInvalidImage'
    first_is kpack-missing-or-shadowed
}

@test "the line that says why the driver gave up comes before the one that says that it did" {
    explain 'amdgpu 0000:23:00.0: Direct firmware load for amdgpu/gc_12_0_1_pfp.bin failed with error -2' 'amdgpu 0000:23:00.0: Fatal error during GPU init'
    fix_holds amdgpu/gc_12_0_1_pfp.bin
    fix_holds linux-firmware
    explain 'amdgpu 0000:23:00.0: Fatal error during GPU init'
    first_is driver-not-loaded
}

@test "a fix that the log cannot fill in gives the command that can" {
    echo "LoaderError: code object's ISA (amdgcn-amd-amdhsa--gfx90a) is not supported by the agent" >'my log'
    json explain 'my log'
    expect ".findings[] | select(.cause == \"xnack-mismatch\") | .fix.commands == [\"rocm-doctor explain --here -- 'my log'\"]"
    echo '/opt/lib/librccl.so.1: cannot enable executable stack' >'my log'
    json explain 'my log'
    fix_holds patchelf
}
