#!/usr/bin/env bats
# The fixes that explain gives for the loader's errors, for builds and for simulation codes, typed as they stand.
# shellcheck disable=SC2016

load ../lib/common
load ../lib/explain_fixes

ABSENT='cannot open shared object file: No such file or directory'

setup() {
    isolate
    cd "$BATS_TEST_TMPDIR" || return
    mkdir bin site
    PATH="$PWD/bin:$PATH"
    HOME=$PWD
    # It names the folder of packages, and notes every other call.
    stand_in python 'if [ "$1" = -c ]; then echo "$HOME/site"; else echo "$@" >>calls; fi'
}

# fix_of CAUSE LINE...: the lines have that cause first. Its commands go into the file `fix`.
fix_of() {
    explain "${@:2}"
    first_is "$1"
    first_commands >fix
}

# Runs the fix, and then this command in the same shell.
after_fix() { bash -c ". ./fix; $1"; }

@test "a program for another major release gets that ROCm in the home folder, once" {
    mkdir -p image/lib
    touch image/lib/libhipblas.so.1
    stand_in docker 'echo "$3" >>pulled; tar -C image -c .'
    fix_of soname-skew "./app: error while loading shared libraries: libhipblas.so.1: $ABSENT"
    after_fix 'test -e "${LD_LIBRARY_PATH%%:*}/libhipblas.so.1"'
    after_fix 'test -e "${LD_LIBRARY_PATH%%:*}/libhipblas.so.1"'
    [ "$(<pulled)" = rocm/dev-ubuntu-22.04:5.7.1-complete ]
}

@test "a library that lacks only its name without a version gets that name" {
    echo 'int answer(void) { return 0; }' | cc -shared -x c - -o site/librocm_made_up.so.99
    stand_in sudo '"$@"'
    fix_of unversioned-so-missing "OSError: librocm_made_up.so: $ABSENT"
    [ "$(after_fix 'echo "${LD_LIBRARY_PATH%%:*}"')" = "$PWD/site" ]
    [ site/librocm_made_up.so -ef site/librocm_made_up.so.99 ]
}

@test "TensorFlow is chosen by the installed ROCm" {
    fix_of soname-skew "ImportError: libmcwamp.so.3: $ABSENT"
    for pair in 3.1:==2.1.0 3.10:==2.3.3 3.5.1:==2.2.0 5.7.1:==2.13.0.570 6.4.2:; do
        stand_in sed "echo ${pair%:*}"
        bash fix
        holds "install tensorflow-rocm${pair#*:} -f https://repo.radeon.com/rocm/manylinux/rocm-rel-${pair%:*}/" "$(tail -1 calls)"
    done
}

@test "a program's sources are changed to the provider that ONNX Runtime has" {
    git init -q .
    echo 'Session(providers=["CUDAExecutionProvider", "CPUExecutionProvider"])' >app.py
    git add app.py
    fix_of onnx-wrong-provider "Specified provider 'CUDAExecutionProvider' is not in available provider names.Available providers: 'MIGraphXExecutionProvider'"
    bash fix
    holds '["MIGraphXExecutionProvider", "CPUExecutionProvider"]' "$(<app.py)"
    holds CUDAExecutionProvider "$(<app.py.orig)"
}

@test "Keras's recurrent layers are taken off MIOpen" {
    git init -q .
    echo 'layers = [LSTM(64, return_sequences=True), GRU(units=size), MyLSTM(3)]' >app.py
    git add app.py
    fix_of operation-unsupported 'INVALID_ARGUMENT: ROCm MIOpen only supports packed input output.'
    bash fix
    holds 'LSTM(64, recurrent_dropout=1e-9, return_sequences=True), GRU(units=size, recurrent_dropout=1e-9), MyLSTM(3)' "$(<app.py)"
}

@test "a warning that is an error is MIGraphX's in its kernels, and the project's in a build" {
    fix_of migraphx-compile-failed 'input/main.cpp:40:8: error: not eliding copy on return [-Werror,-Wnrvo]'
    [ "$(after_fix 'echo "$MIGRAPHX_GPU_HIP_FLAGS"')" = -Wno-error ]
    fix_of hip-build-failed 'hipcc -Werror a.hip' 'a.hip:40:8: error: not eliding copy on return [-Werror,-Wnrvo]'
    holds CCC_OVERRIDE_OPTIONS "$(<fix)"
}

@test "a missing header is told by its own name, not by the file that includes it" {
    fix_of hip-build-failed "/opt/rocm/include/hip/hcc_detail/api.h:48:10: fatal error: 'hsa/hsa.h' file not found"
    holds rocm-hip-sdk "$(<fix)"
}

@test "an OpenMP program is built for the GPU that it ran on, not for the one that it has code for" {
    fix_of offload-failed 'Target AMDGPU RTL --> Incompatible: Processor mismatch [Image: gfx90a] : [Env: gfx906:xnack-]'
    holds --offload-arch=gfx906 "$(after_fix 'echo "$CXXFLAGS"')"
}

@test "MPI that takes a GPU's memory for the host's is blamed only beside ROCm" {
    fix_of mpi-not-gpu-aware 'module load rocm/6.2.4' 'process_vm_readv: Bad address'
    holds MPICH_GPU_SUPPORT_ENABLED=1 "$(<fix)"
    explain 'process_vm_readv: Bad address'
    expect '.findings == []'
}

@test "a library that a program of ROCm's lacks is sought beside it before a package is" {
    mkdir private
    touch private/libodd.so.5
    fix_of missing-dependency-library "./rocrtst64: error while loading shared libraries: libodd.so.5: $ABSENT"
    after_fix 'test "${LD_LIBRARY_PATH%%:*}" = "$PWD/private"'

    rm private/libodd.so.5
    stand_in sudo 'echo "$@" >>calls'
    stand_in apt-get true
    stand_in apt-file 'echo libodd5; echo libodd5-dbg'
    after_fix 'tail -1 calls | grep -x "apt-get install libodd5"'
}

@test "code for the other setting of xnack gets the setting that the shell does not have" {
    fix_of xnack-mismatch 'error: .amdhsa_reserve_xnack_mask does not match target id'
    HSA_XNACK=1 after_fix 'test "$HSA_XNACK" = 0'
    HSA_XNACK='' after_fix 'test "$HSA_XNACK" = 1'
}

@test "a crash of JAX on an AMD GPU turns the command buffers off, and keeps the other flags" {
    fix_of probe-crashed '[RocmDevice(id=0)]' 'Fatal Python error: Segmentation fault' \
        '  File "/v/lib/python3.12/site-packages/jax/_src/pjit.py", line 1 in run'
    XLA_FLAGS=--own after_fix 'test "$XLA_FLAGS" = "--own --xla_gpu_enable_command_buffer= --xla_gpu_autotune_level=0"'
}

@test "an older HIP's numbers for a failed kernel are read as their names are" {
    fix_of gpu-memory-fault 'Device::callbackQueue aborting with status: 0x29'
    fix_of out-of-memory 'Device::callbackQueue aborting with status: 0x1008'
}
