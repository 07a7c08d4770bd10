#!/usr/bin/env bats
# Failures of running programs, in the words of ROCm 7.2. The commands of the first fix must take the cause away.

load ../lib/common
load ../lib/explain_fixes

setup() {
    isolate
    cd "$BATS_TEST_TMPDIR" || return
}

# after_fix COMMAND: runs it in a shell that has run the fix. No fix may install anything.
after_fix() {
    first_commands >fix
    bash -c "sudo() { return 1; }; source ./fix; $1"
}

@test "where HIP finds no GPU, a malformed override is taken away and a well-formed one stays" {
    explain 'HIP error: no ROCm-capable device is detected (100) at main.hip:5'
    local value
    for value in gfx1100 11.0 ''; do
        HSA_OVERRIDE_GFX_VERSION=$value after_fix '! printenv HSA_OVERRIDE_GFX_VERSION'
    done
    [ "$(HSA_OVERRIDE_GFX_VERSION=10.3.0 after_fix 'printenv HSA_OVERRIDE_GFX_VERSION')" = 10.3.0 ]
}

@test "a compiler of MIOpen's that fails without a word gets a temporary folder" {
    explain 'MIOpen(HIP): Warning [BuildOcl] comgr info: error log empty
MIOpen Error: hipoc_program.cpp:299: Code object build failed. Source: MIOpenNeuron.cl'
    first_is tmpdir-unusable
    HOME=$PWD TMPDIR=$PWD/gone after_fix mktemp
}

@test "a folder of kernels that does not exist is not blamed on the GPU" {
    explain 'rocBLAS error: Cannot read /old/library/TensileLibrary.dat: Illegal seek for GPU arch : gfx1100
rocBLAS error: Could not initialize Tensile host:
filesystem error: directory iterator cannot open directory: No such file or directory [/old/library]'
    fix_lacks 'built for gfx1100'
    ROCBLAS_TENSILE_LIBPATH=/old/library after_fix '! printenv ROCBLAS_TENSILE_LIBPATH'
}

@test "a full disk is not harmless for the warning that follows it" {
    explain 'LLVM ERROR: IO failure on output stream: No space left on device
Warning: Resource leak detected by SharedSignalPool, 17 Signals leaked.'
    first_is tmpdir-unusable
}
