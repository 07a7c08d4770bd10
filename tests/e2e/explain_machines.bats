#!/usr/bin/env bats
# The fixes that explain gives for DKMS, repositories, OpenCL and containers, applied to made-up files.
# shellcheck disable=SC2016

load ../lib/common
load ../lib/explain_fixes

setup() {
    isolate
    cd "$BATS_TEST_TMPDIR" || return
}

@test "a real apt removes the DKMS driver under its old name and its new, and leaves ROCm" {
    apt_of_this_folder
    local command driver
    command=$(command_for 'dpkg: error processing package rock-dkms (--configure):' purge)
    for driver in rock-dkms amdgpu-dkms; do
        printf 'Package: %s\nStatus: install ok installed\nVersion: 1\nArchitecture: all\n\n' \
            "$driver" "$driver-firmware" rocm-dev nvidia-dkms >status
        run -0 eval "${command%% || *} --simulate"
        [ "$(awk '/^Purg/ { print $2 }' <<<"$output" | sort | xargs)" = "$driver $driver-firmware" ]
    done
}

@test "AMD's sources are turned off in a file of any name, and no others" {
    mkdir -p etc/apt/sources.list.d
    printf 'deb https://%s noble main\n' repo.radeon.com example.org/apt >etc/apt/sources.list.d/archive_uri.list
    eval "$(command_for "E: The repository 'https://repo.radeon.com noble Release' does not have a Release file." xargs)"
    [ "$(grep ^deb etc/apt/sources.list.d/archive_uri.list)" = 'deb https://example.org/apt noble main' ]
}

@test "only AMD's suite xenial is renamed" {
    mkdir -p etc/apt
    printf 'deb http://%s xenial main\n' repo.radeon.com/rocm/apt/debian example.org/apt >etc/apt/sources.list
    eval "$(command_for "E: The repository 'http://repo.radeon.com/rocm/apt/debian xenial Release' does not have a Release file." xenial)"
    [ "$(cut -d' ' -f3 etc/apt/sources.list | xargs)" = 'ubuntu xenial' ]
}

@test "a repository's file that was pasted with spaces can be read after the fix" {
    mkdir -p etc/yum.repos.d
    printf '[ROCm]\n    name=ROCm\n    enabled=1\n' >etc/yum.repos.d/rocm.repo
    eval "$(command_for "Warning: failed loading '/etc/yum.repos.d/rocm.repo', skipping." sed)"
    [ "$(xargs -d '\n' <etc/yum.repos.d/rocm.repo)" = '[ROCm] name=ROCm enabled=1' ]
}

@test "OpenCL's loader gets the whole path of the newest library" {
    mkdir -p opt/rocm-{6.4.0,6.10.0}/lib
    touch opt/rocm-{6.4.0,6.10.0}/lib/libamdocl64.so
    eval "$(command_for 'dlerror: libamdocl64.so: cannot open shared object file' amdocl64.icd |
        sed "s| /opt/| $PWD/opt/|; s/ || apt-get .*//")"
    [ "$(<etc/OpenCL/vendors/amdocl64.icd)" = "$PWD/opt/rocm-6.10.0/lib/libamdocl64.so" ]
}

@test "an override loses its quotes in a Compose file, and one without them stays" {
    printf '      - %s\n' 'HSA_OVERRIDE_GFX_VERSION="10.3.0"' HSA_OVERRIDE_GFX_VERSION=11.0.0 'OTHER="1.2.3"' >compose.yaml
    eval "$(command_for "$(head -1 compose.yaml)"$'\nhsa_init failed with 1008' sed)"
    [ "$(cut -d= -f2 compose.yaml | paste -sd' ')" = '10.3.0 11.0.0 "1.2.3"' ]
}

@test "a device that a cgroup denies is passed in the terms of the place" {
    local denial='Unable to open /dev/kfd read-write: Operation not permitted'
    holds 'docker run --device /dev/kfd' "$(command_for "$denial" /dev/kfd)"
    holds keep-groups "$(command_for $'podman run\n'"$denial" /dev/kfd)"
    holds --limits=amd.com/gpu=1 "$(command_for $'kubectl logs\n'"$denial" kubectl)"
}

@test "Windows is not told to join a group" {
    printf '%s\n' 'C:\Program Files\AMD\ROCm\6.2\bin>hipInfo.exe' 'HIP API error = 0100 "no ROCm-capable device is detected"' >log
    json explain log
    expect '.findings[0] | .cause == "hip-no-device" and (.fix.summary | contains("Adrenalin"))'
}

@test "Windows is not told to override a target that the HIP SDK lacks" {
    local lacks='rocBLAS error: Cannot read C:\Program Files\AMD\ROCm\6.2\bin\/rocblas/library/TensileLibrary.dat: No such file or directory for GPU arch : '
    holds device-gfx1031 "$(command_for "${lacks}gfx1031" pip)"
    holds 'set HIP_VISIBLE_DEVICES=1' "$(command_for "${lacks}gfx1036" HIP_VISIBLE_DEVICES)"
}

@test "an old rocminfo's 4104 is the driver's fault, unless another user gets through" {
    local error='hsa api call failure at line 900, file: rocminfo.cc. Call returned 4104'
    explain "$error"
    first_is kfd-gpu-unsupported
    explain '$ sudo rocminfo' "$error"
    first_is kfd-gpu-unsupported
    explain "$error" '$ sudo rocminfo' 'HSA System Attributes'
    first_is device-node-permissions
}
