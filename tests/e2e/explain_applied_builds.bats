#!/usr/bin/env bats
# A real build fails, the commands of explain's first fix are run, and the build succeeds.
# ROCm's files are small stand-ins; the compiler, the linker and make are real.

load ../lib/common

setup() {
    isolate
    cd "$BATS_TEST_TMPDIR" || return
    command -v cc >/dev/null || skip "needs cc"
    command -v make >/dev/null || skip "needs make"
    unset ROCM_PATH HIP_PATH CPATH CFLAGS LDFLAGS
    mkdir -p sdk/{bin,lib,include/rocblas}
}

# The build must fail by itself, and succeed in a shell that has run the fix. No fix may install anything.
fix_mends() {
    run ! bash -c "$1"
    echo "$output" >log
    json explain log
    jq -r '.findings[0].fix.commands[]' "$REPORT" >fix
    run -0 bash -c "sudo() { return 1; }; source ./fix; $1"
}

@test "a header under its name from before ROCm 6 is found after the fix" {
    touch sdk/include/rocblas/rocblas.h
    echo '#include <rocblas.h>' >main.c
    ROCM_PATH=$PWD/sdk fix_mends 'cc -c main.c'
}

@test "a source that names no platform compiles after the fix" {
    printf '%s\n' '#ifndef __HIP_PLATFORM_AMD__' \
        '#error ("Must define exactly one of __HIP_PLATFORM_AMD__ or __HIP_PLATFORM_NVIDIA__");' '#endif' >main.c
    fix_mends 'make main.o'
}

@test "a program that is linked without rocBLAS links after the fix" {
    echo 'int rocblas_create_handle(void) { return 0; }' | cc -shared -fPIC -x c - -o sdk/lib/librocblas.so
    echo 'int rocblas_create_handle(void); int main(void) { return rocblas_create_handle(); }' >main.c
    LIBRARY_PATH=$PWD/sdk/lib fix_mends 'make main'
}

@test "a Makefile that looks for hipcc in the wrong folder builds after the fix" {
    printf '#!/bin/sh\nexec cc "$@"\n' >sdk/bin/hipcc
    chmod +x sdk/bin/hipcc
    echo 'int main(void) { return 0; }' >main.c
    # shellcheck disable=SC2016 # The variable is make's.
    printf 'ROCM_PATH ?= /opt/rocm-0.0\nmain:\n\t$(ROCM_PATH)/bin/hipcc main.c -o main\n' >Makefile
    PATH=$PWD/sdk/bin:$PATH fix_mends 'make && ./main'
}

# Lays out a HIP whose clang is the system's compiler, and puts it on the path.
hip_with_clang() {
    printf '#!/bin/sh\necho "%s"\n' "$PWD/sdk/lib" >sdk/bin/hipconfig
    printf '#!/bin/sh\nexec cc "$@"\n' | tee sdk/bin/hipcc sdk/lib/clang >sdk/lib/clang++
    chmod +x sdk/bin/* sdk/lib/clang*
    PATH=$PWD/sdk/bin:$PATH
}

@test "CMake configures after the fix when CC names a clang of ROCm's that is not there" {
    command -v cmake >/dev/null || skip "needs cmake"
    hip_with_clang
    printf '%s\n' 'cmake_minimum_required(VERSION 3.16)' 'project(main C)' >CMakeLists.txt
    CC=$PWD/opt/rocm/llvm/bin/clang fix_mends 'rm -rf build && cmake -B build'
}
