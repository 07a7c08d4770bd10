#!/usr/bin/env bats
# What explain says where a log tells little of its system, or shows one that a shell's commands do not reach.
# shellcheck disable=SC2016

load ../lib/common
load ../lib/explain_fixes

setup() {
    isolate
    cd "$BATS_TEST_TMPDIR" || return
    mkdir bin
}

NO_FIRMWARE='amdgpu 0000:03:00.0: Direct firmware load for amdgpu/gc_12_0_0_pfp.bin failed with error -2'

@test "where no system is named, the command works with whichever package manager is there" {
    local command manager
    command=$(command_for "$NO_FIRMWARE" linux-firmware)
    for manager in dnf:amd-gpu-firmware pacman:linux-firmware apt-get:linux-firmware; do
        rm -f bin/* calls
        stand_in "${manager%:*}" 'echo "$*" >>calls'
        PATH=$PWD/bin /bin/sh -c "$command" 2>/dev/null
        [ "$(grep -c "${manager#*:}" calls)" = 1 ]
    done
}

@test "Debian's name for the firmware is tried when apt lacks Ubuntu's" {
    stand_in apt-get 'case $* in *linux-firmware) exit 100;; esac; echo "$*" >>calls'
    PATH=$PWD/bin /bin/sh -c "$(command_for "$NO_FIRMWARE" linux-firmware)"
    holds firmware-amd-graphics "$(cat calls)"
}

@test "a log that names its system gets that system's commands alone" {
    explain 'Linux version 6.8.0 (Ubuntu 6.8.0-51.52-generic)' "$NO_FIRMWARE"
    commands_hold apt-get
    fix_lacks dnf
    explain 'Linux version 5.14.0-570.el9_6.x86_64' "$NO_FIRMWARE"
    commands_hold dnf
    fix_lacks apt-get
}

@test "on Mint the kernel's package is that of the Ubuntu beneath it" {
    mkdir etc
    printf '%s\n' VERSION_ID=22.1 UBUNTU_CODENAME=noble >etc/os-release
    stand_in apt-get 'echo "$*" >>calls'
    PATH=$PWD/bin /bin/sh -c "$(command_for 'kfd kfd: amdgpu: GC IP 0c0001 not supported in kfd' hwe)"
    holds linux-generic-hwe-24.04 "$(cat calls)"
}

@test "without rocminfo the override is found from the driver's files" {
    local command
    command=$(command_for '"hipErrorNoBinaryForGpu: Unable to find code object for all current devices!"' printenv)
    mkdir -p nodes/0 nodes/1
    ln -s "$(command -v awk)" "$(command -v grep)" "$(command -v printenv)" bin
    echo 'gfx_target_version 0' >nodes/0/properties
    echo 'gfx_target_version 100302' >nodes/1/properties
    [ "$(PATH=$PWD/bin /bin/sh -c "${command/\/sys\/class\/kfd\/kfd\/topology/.}")" = 10.3.0 ]
    echo 'gfx_target_version 110000' >nodes/1/properties
    PATH=$PWD/bin run -1 /bin/sh -c "${command/\/sys\/class\/kfd\/kfd\/topology/.}"
}

@test "a pasted line that names no GPU gets a guess, which says so" {
    explain 'Cannot get OpenCL platforms! (-1001)'
    expect '.findings[0] | .cause == "cpu-fallback" and .likelihood == "possible" and (.summary | contains("assumes a GPU of AMD"))'
    explain 'Radeon RX 6600' 'Cannot get OpenCL platforms! (-1001)'
    expect '.findings[0] | .cause == "cpu-fallback" and (.summary | contains("assumes") | not)'
}

@test "nothing is guessed beside another maker's GPU, or beside a line that is known" {
    explain 'NVIDIA GeForce RTX 3060' 'Cannot get OpenCL platforms! (-1001)'
    expect '.findings == []'
    explain 'Cannot get OpenCL platforms! (-1001)' 'Unable to locate a BIOS ROM'
    expect '[.findings[].cause] == ["driver-not-loaded"]'
}

@test "pip's arguments are quoted for cmd too, and the program's own Python is mentioned, until the log names it" {
    explain 'AssertionError: Torch not compiled with CUDA enabled'
    commands_hold '"torch[device-all]=='
    steps_hold 'a Python of its own'
    explain '  File "/srv/venv/lib/python3.12/site-packages/torch/cuda/__init__.py", line 3' \
        'AssertionError: Torch not compiled with CUDA enabled'
    commands_hold /srv/venv/bin/python
    steps_lack 'a Python of its own'
}

@test "a drive letter tells Windows, where an environment starts from Scripts" {
    explain 'D:\AI>pip install torch --index-url https://repo.amd.com/rocm/whl/gfx1151/' \
        'ERROR: Could not find a version that satisfies the requirement torch (from versions: none)'
    commands_hold '&& rocm-env\Scripts\activate'
    fix_lacks bin/activate
}

@test "a fix says how it reaches a program from Nix, or the build of an image" {
    explain '/nix/store/a-python3/bin/python main.py' 'RuntimeError: operator torchvision::nms does not exist'
    fix_holds 'update the channel or flake'
    explain "fatal error: 'hip/hip_runtime.h' file not found" "The command '/bin/sh -c make' returned a non-zero code: 2"
    fix_holds 'in the Dockerfile'
}

@test "a failed build is mended in the terms of Spack, Portage or the AUR" {
    explain "  >> 131    g++-11: error: unrecognized command-line option '--offload-arch=gfx900'"
    fix_holds '%cxx=llvm-amdgpu'
    explain "/var/tmp/portage/sci-libs/a-1/work/a.cpp:1:10: fatal error: 'hip/hip_runtime.h' file not found"
    fix_holds '/etc/portage/package.env'
    explain '==> Starting build()...' "a.cpp:1:10: fatal error: 'hip/hip_runtime.h' file not found"
    fix_holds 'PKGBUILD'
    commands_hold 'pacman -Syu rocm-hip-sdk'
}

@test "an unknown program gets the risky override for a gfx1103, with its risk, and none for a gfx906" {
    local lack='rocBLAS error: Cannot read /opt/rocm/lib/rocblas/library/TensileLibrary.dat: Illegal seek for GPU arch :'
    explain "$lack gfx1103"
    commands_hold HSA_OVERRIDE_GFX_VERSION=11.0.0
    fix_holds 'not known to be safe'
    explain "$lack gfx906"
    fix_lacks HSA_OVERRIDE
}

@test "Ollama is taken for a service, unless it was started by hand" {
    local full='ROCm error: out of memory at ggml-cuda.cu:290'
    explain '$ ollama run llama3' "$full"
    commands_hold 'systemctl restart ollama.service'
    explain '$ ollama serve' '$ ollama run llama3' "$full"
    fix_lacks systemctl
}

@test "a step for another setup is left out once the log shows its own" {
    local no_numa='ImportError: libnuma.so.1: cannot open shared object file: No such file or directory'
    explain 'ROCm 6.4' "$no_numa"
    steps_hold 'On SUSE'
    explain 'ROCm 6.4' 'PRETTY_NAME="Ubuntu 24.04.1 LTS"' "$no_numa"
    steps_lack 'On SUSE'
    explain 'ROCm error: invalid device function'
    steps_hold 'older cards'
    explain "$(device 0 gfx1201)" 'ROCm error: invalid device function'
    steps_lack 'older cards'
}

@test "the further steps follow the fix in the text, and a harmless line has none" {
    run -1 "$DOCTOR" explain <<<'ROCm error: invalid device function'
    [[ $output == *'Then confirm with: '*'If that does not help'*'- If the program came ready-built'* ]]
    explain '/opt/amdgpu/share/libdrm/amdgpu.ids: No such file or directory'
    expect '.findings[0] | .harmless and .otherwise == []'
}

@test "a harmless line does not make a log harmless that fails in words that no pattern knows" {
    local failure
    for failure in 'free(): invalid pointer' 'make[1]: *** [Makefile:3: all] Error 2' 'Error initializing complex filters.' \
        '10:31AM ERR no such thing' 'backend unavailable; aborting startup'; do
        run "$DOCTOR" explain <<<"/opt/amdgpu/share/libdrm/amdgpu.ids: No such file or directory"$'\n'"$failure"
        [ "$status" != 0 ] || wrong "harmless with: $failure"
    done
}
