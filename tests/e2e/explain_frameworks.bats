#!/usr/bin/env bats
# The fixes that explain gives for PyTorch, JAX and their add-ons, typed as they stand.

load ../lib/common
load ../lib/explain_fixes

setup() {
    isolate
    cd "$BATS_TEST_TMPDIR" || return
    mkdir bin
    PATH="$PWD/bin:$PATH"
}

# Writes the commands of the first fix for these lines into the file `fix`.
fix_for() {
    printf '%s\n' "$@" >log
    json explain log
    jq -r '.findings[0].fix.commands[]' "$REPORT" >fix
}

@test "where the log names no ROCm, the shell chooses JAX's wheels by the installed one" {
    fix_for 'No FFI handler registered for hipsolver_getrf_ffi on a platform ROCM'
    stand_in python 'echo "$@" >>calls'
    stand_in cat 'echo 6.1.3-128'
    bash fix
    grep -qx -- '-m pip install jax==0.5.0 jaxlib==0.5.0 jax-rocm60-plugin==0.5.0 jax-rocm60-pjrt==0.5.0' calls
}

@test "JAX's wheels are also chosen for a distribution's ROCm, which is not in /opt/rocm" {
    fix_for 'No FFI handler registered for hipsolver_getrf_ffi on a platform ROCM'
    stand_in python 'echo "$@" >>calls'
    stand_in cat 'exit 1'
    stand_in rocm-sdk 'exit 127'
    stand_in hipconfig 'printf 7.2.53211-9999'
    bash fix
    grep -q -- '-m pip install jax==0.9.2 jaxlib==0.9.2 jax-rocm7-plugin==0.9.2' calls
}

@test "nothing of JAX is removed under a ROCm that has no known wheels" {
    fix_for "WARNING: jax 0.4.31 does not provide the extra 'rocm'"
    stand_in python 'echo "$@" >>calls'
    stand_in cat 'echo 5.7.1'
    run bash fix
    [[ $output == *'no wheels are known for this ROCm'* ]]
    [ ! -e calls ]
}

@test "where the log names its ROCm, JAX's wheels are named" {
    fix_for 'ROCm version: 7.2.0' 'No FFI handler registered for hipsolver_getrf_ffi on a platform ROCM'
    grep -q 'jax-rocm7-plugin==0.9.2' fix
}

@test "a GPU that XLA refuses gets the commands for a JAX that accepts it" {
    fix_for 'jaxlib: Ignoring device with AMDGPU version : gfx1151.'
    grep -q 'device-gfx1151.*pip install jax==' fix
}

@test "a flag that XLA refuses is taken out, and the others stay" {
    fix_for 'Unknown flags in XLA_FLAGS: --xla_old=0 --xla_older'
    echo 'printenv XLA_FLAGS' >>fix
    [ "$(XLA_FLAGS='--xla_a=1 --xla_old=0 --xla_older --xla_b' bash fix)" = '--xla_a=1 --xla_b' ]
}

@test "a PyTorch that is too old is not replaced by one for the same old ROCm" {
    fix_for 'torch 2.2.2+rocm5.7' "AttributeError: module 'torch' has no attribute 'float8_e8m0fnu'"
    expect '.findings[0].cause == "framework-import-failed"'
    grep -q '+rocm10' fix
}

@test "an add-on's fix installs a PyTorch that has code for the GPU" {
    fix_for 'Name: gfx900' 'RuntimeError: Internal Triton PTX codegen error:'
    grep -q 'torch==2.7.1+rocm6.3' fix
}

@test "MIOpen is turned off for a program without changing it" {
    fix_for 'MIOpen Error: stoul'
    mkdir site
    echo 'import types; backends = types.SimpleNamespace(cudnn=types.SimpleNamespace(enabled=True))' >site/torch.py
    echo "$PYTHON -c 'import torch; print(torch.backends.cudnn.enabled)'" >>fix
    [ "$(HOME=$PWD PYTHONPATH=$PWD/site bash fix)" = False ]
}

@test "uv is told to take ROCm's Triton from the index that PyTorch comes from" {
    fix_for 'Because there is no version of triton-rocm==3.6.0 and torch==2.11.0+rocm7.2 depends on it'
    printf '[tool.uv.sources]\ntorch = [{ index = "pytorch-rocm" }]\n' >pyproject.toml
    stand_in uv 'echo "$@" >added'
    bash -e fix
    grep -qx 'triton-rocm = { index = "pytorch-rocm" }' pyproject.toml
    grep -qx "add triton-rocm; sys_platform == 'linux'" added
}
