#!/usr/bin/env bats
# What happens to a log on its way, and failures that nothing explains.

load ../lib/common

HARMLESS='/opt/amdgpu/share/libdrm/amdgpu.ids: No such file or directory'
FAULT='jaxlib._jax.XlaRuntimeError: INTERNAL: no supported devices found for platform ROCM'
NOTE='UserWarning: Attempting to use hipBLASLt on an unsupported architecture! Overriding blas backend to hipblas (Triggered internally at Context.cpp:296.)'

setup() {
    isolate
    cd "$BATS_TEST_TMPDIR" || return
}

causes() { jq -c '[.findings[] | [.cause, .summary]]' "$REPORT"; }
boxed() { fold -s -w 60 | while read -r line; do printf '│ %-60s │\n' "$line"; done; }

@test "a harmless line beside any failure exits 2, with that line" {
    for failure in 'Fatal Python error: Aborted' 'F1225 a.cc:1] Check failed: x == y' 'Killed' 'ValueError: bad' \
        'slurmstepd: error: Detected 1 oom_kill event' 'Signal 11 (SIGSEGV) received by PID 123' \
        'Process completed with exit code 134.' 'amdgpu: Failed to frobnicate' 'main: error: no model'; do
        explain "$HARMLESS" "$failure"
        exits_with 2
        expect '.unexplained_line == 2 and .findings[0].harmless'
    done
    run -2 "$DOCTOR" explain <(printf '%s\n' "$HARMLESS" 'Check failed: x == y')
    holds '2> Check failed: x == y' "$output"
}

@test "a last line that is only worded as a failure keeps a log from being harmless" {
    for failure in 'recorder  ERROR   : camera 1 is gone' 'X Error:  BadAlloc' '[12:00:01] Failed to open the ledger' \
        'Creating the ledger failed.' 'ledger: cannot add a column' 'bash: ledger: command not found' \
        '{"level":"error","msg":"no ledger"}'; do
        explain "$HARMLESS" "$failure" 'Goodbye'
        exits_with 2
        expect '.unexplained_line == 2 and .findings[0].harmless'
    done
    explain "$HARMLESS" 'Creating the ledger failed.' "$(seq -f 'step %g of the run' 1000)"
    exits_with 0
}

@test "a failure of DKMS, dpkg or run-parts is not hidden by a harmless warning about firmware" {
    local warning='W: Possible missing firmware /lib/firmware/amdgpu/vega10_smc.bin for module amdgpu'
    local hook='run-parts: executing /etc/kernel/postinst.d/dkms 6.8.0 /boot/vmlinuz-6.8.0'
    explain "$warning" "$hook" 'Setting up virtualbox-dkms (7.0.16) ...'
    exits_with 0
    for failure in 'Error! Bad return status for module build on kernel: 6.8.0 (x86_64)' \
        'Error! Could not locate dkms.conf file.' \
        'ERROR (dkms apport): kernel package linux-headers-6.8.0 is not supported' \
        'Autoinstall on 6.8.0 failed for module(s) virtualbox(10).' \
        'dpkg: error processing package virtualbox-dkms (--configure):' \
        'dpkg: dependency problems prevent configuration of linux-generic:' \
        'Errors were encountered while processing:' 'E: Sub-process /usr/bin/dpkg returned an error code (1)' \
        'run-parts: /etc/kernel/postinst.d/dkms exited with return code 11'; do
        explain "$warning" "$hook" 'Setting up virtualbox-dkms (7.0.16) ...' "$failure"
        exits_with 2
        expect '.unexplained_line == 4'
    done
}

@test "words that only sound like a failure leave a log harmless" {
    for line in 'exit code 0' 'mean squared error: 0.25' '0 failed, 12 passed' 'DevSta: CorrErr- NonFatalErr- FatalErr-' 'ACPI Error: AE_NOT_FOUND' \
        'platform regulatory.0: Direct firmware load for regulatory.db failed with error -2' \
        'WARNING: Failed to read the ledger' '-- Performing Test HAS_FLAG - Failed' 'Failed to load it, falling back' \
        '[    3.10] usb 1-2: Failed to suspend' "Unable to find image 'rocm/pytorch:latest' locally" \
        'cat: error: /sys/module/amdgpu/version: No such file or directory'; do
        explain "$HARMLESS" "$line"
        exits_with 0
    done
}

@test "RCCL's wish for scratch memory is a fault only where it is fatal" {
    explain '[FATAL ERROR]: HSA_NO_SCRATCH_RECLAIM=1 must be set to avoid performance'
    expect '.findings[0].fix.commands == ["export HSA_NO_SCRATCH_RECLAIM=1"]'
    explain 'NCCL WARN HSA_NO_SCRATCH_RECLAIM=1 must be set to avoid performance'
    exits_with 0
}

@test "a wrapped line is read as it was written, and the later ones keep their numbers" {
    local line expected
    for line in "$FAULT" "$NOTE"; do
        explain "$line"
        expected=$(causes)
        fold -w 80 <<<"$line" >hard
        sed 's/$/\r/' hard >crlf
        fold -s -w 80 <<<"$line" >soft
        boxed <<<"$line" >box
        for file in hard crlf soft box; do
            json explain $file
            [ "$(causes)" = "$expected" ] || wrong "$file gives $(causes)"
        done
    done
    explain "$(fold -w 70 <<<"$NOTE")" 'KeyError: 3'
    expect '.findings[0].harmless and .unexplained_line == 4'
}

@test "lines of one length and one kind are not joined" {
    explain "$(printf '12:00:01 %-71s\n' "$HARMLESS" 'HIP error: invalid device function')"
    expect '.findings[0] | .cause == "arch-not-compiled-in" and .line_number == 2'
}

@test "rsyslog's line ends and the codes of tput sgr0 do no harm" {
    explain 'Dec 25 14:00:01 n1 train: Invalid plugin kind specified: DNN#012No GPU/TPU found, falling back to CPU.'
    exits_with 1
    explain $'HIP error: \033[31minvalid\033(B\033[m device function'
    expect '.findings[0].cause == "arch-not-compiled-in"'
}

@test "a packed log is told to be one" {
    $PYTHON -c 'import bz2, lzma; open("log.xz", "wb").write(lzma.compress(b"x")); open("log.bz2", "wb").write(bz2.compress(b"x"))'
    printf '\x28\xb5\x2f\xfd\x04\x58' >log.zst
    for file in log.xz log.bz2 log.zst; do
        run -2 "$DOCTOR" explain $file
        holds compressed "$output"
    done
    explain "BZh9 $HARMLESS"
    exits_with 0
}

@test "several files are one log, and a line is numbered within its own" {
    printf 'a\nName: gfx1031' >gpu
    printf 'b\nHIP error: invalid device function\n' >job
    json explain gpu job
    expect '.findings[0] | .cause == "gfx-override-needed" and .file == "job" and .line_number == 2'
    run -2 "$DOCTOR" explain gpu absent
    holds "'absent'" "$output"
}

@test "a path keeps its spaces, and takes in no other words" {
    for path in '/home/John Smith/venv/lib/libamdhip64.so' /opt/rocm/lib/libamdhip64.so libamdhip64.so; do
        explain "/usr/bin/app: cannot load $path: cannot enable executable stack as shared object requires"
        # shellcheck disable=SC2317
        patchelf() { :; } && realpath() { echo "$1" >given; }
        eval "$(jq -r '.findings[0].fix.commands[]' "$REPORT")"
        [ "$(<given)" = "$path" ]
    done
}

@test "a long line is shown where it matters" {
    run -1 "$DOCTOR" explain <(printf '%0900d hipErrorNoBinaryForGpu %0900d\n' 1 2)
    holds hipErrorNoBinaryForGpu "$output"
}

@test "MIOpen's compiler in a folder of its build gets a link" {
    explain 'sh: 1: /build/x/clang: not found' 'MIOpen Error: Code object build failed'
    expect '.findings[0].fix.commands[1] | contains("ln -s")'
}

@test "a path of Windows keeps the folders that look like escapes, also inside JSON" {
    local path='C:\tools\venv\Lib\site-packages\torch\nn\_reduction.py'
    explain "$path: HIP error: invalid device function"
    [ "$(jq -r '.findings[0].line' "$REPORT")" = "$path: HIP error: invalid device function" ]
    explain "$(jq -cn --arg path "$path" '{log: "first\n\($path): HIP error: invalid device function\nnext"}')"
    [ "$(jq -r '.findings[0].line' "$REPORT")" = "$path: HIP error: invalid device function" ]
}
