#!/usr/bin/env bats
# Whatever happens around it, the doctor ends with one report or a clear error, and leaves nothing behind.
# An outer `timeout` only keeps a broken deadline from stalling the suite.
# shellcheck disable=SC2016

load ../lib/common
load ../lib/traces

# under COMMAND...: like replay_with_rocm, started by that command. The doctor's own options go in $OPTIONS.
under() {
    status=0
    # shellcheck disable=SC2086
    timeout -s KILL 50 "$@" "$DOCTOR" --sysroot "$M" --rocm "$ROCM" --level full ${OPTIONS:-} --json >"$REPORT" 3>&- 4>&- || status=$?
    [ "$(jq -s length "$REPORT")" = 1 ]
}

@test "a child that cannot be reaped, and whose own child holds the pipes" {
    OPTIONS='--timeout 3' under env FAKE=stick:hipInit,hang:hipInit
    local tracer
    tracer=$(grep -o 'traced by [0-9]*' "$REPORT" | cut -d' ' -f3)
    [ -n "$tracer" ] || skip "this system forbids ptrace"
    kill -KILL "$tracer"
    fails_with probe-timeout
    left_nothing
}

@test "SIGINT, SIGTERM and SIGHUP end the children and remove their files" {
    for signal in INT TERM HUP; do
        FAKE=litter:hipInit,orphan:hipInit,hang:hipInit env --default-signal \
            "$DOCTOR" --sysroot "$M" --rocm "$ROCM" --level full --json >"$REPORT" 3>&- &
        until compgen -G "$TMPDIR/*/*/litter-*" >/dev/null; do still_runs $!; done
        workers
        kill -$signal $!
        status=0
        wait $! || status=$?
        [ "$(kill -l $status)" = $signal ]
        [ ! -s "$REPORT" ]
        left_nothing
    done
}

@test "standard output that is closed, full, or without a reader costs no other output" {
    mkfifo "$BATS_TEST_TMPDIR/pipe"
    for how in '>&-' '>/dev/full' '9<>"$BATS_TEST_TMPDIR/pipe" >"$BATS_TEST_TMPDIR/pipe" 9<&-'; do
        rm -f "$REPORT"
        run -2 env --default-signal bash -c "exec \"\$@\" $how" - "$DOCTOR" --sysroot "$M" --rocm "$ROCM" --level full \
            --output junit --output json="$REPORT"
        [[ $output == *'cannot write to standard output'* ]]
        expect '.verdict.status == "supported"'
        left_nothing
    done
}

@test "a reader that never reads is not waited for" {
    mkfifo "$BATS_TEST_TMPDIR/pipe"
    exec 9<>"$BATS_TEST_TMPDIR/pipe"
    dd if=/dev/zero of="$BATS_TEST_TMPDIR/pipe" oflag=nonblock 2>/dev/null || true
    run -2 timeout -s KILL 50 bash -c 'exec "$@" >&9 </dev/null' - "$DOCTOR" --sysroot "$M" --timeout 1 --json
    [[ $output == *'the deadline passed while writing the report'* ]]
}

@test "a file system that hangs, until the deadline or a signal" {
    shared_object "$BATS_TEST_TMPDIR/hang.so" '
        int pause(void); char *strstr(const char *, const char *); long syscall(long, ...);
        #include <sys/syscall.h>
        int open(const char *path, int flags, int mode) {
            while (strstr(path, "/libMIOpen")) syscall(SYS_mkdirat, -100, HANGS, 0700), pause();
            return syscall(SYS_openat, -100, path, flags, mode); }' -DHANGS="\"$REPORT.hangs\""
    OPTIONS='--timeout 2' under env LD_PRELOAD="$BATS_TEST_TMPDIR/hang.so" ASAN_OPTIONS=verify_asan_link_order=0
    [ "$status" -eq 2 ]
    expect '.error | startswith("the deadline passed while")'
    left_nothing
    rmdir "$REPORT.hangs"
    LD_PRELOAD="$BATS_TEST_TMPDIR/hang.so" ASAN_OPTIONS=verify_asan_link_order=0 "$DOCTOR" --sysroot "$M" --rocm "$ROCM" --level full 3>&- &
    until [ -e "$REPORT.hangs" ]; do still_runs $!; done
    kill -TERM $!
    wait $! || [ $? = 143 ]
    left_nothing
}

@test "no HOME, no PATH, no variables at all, and no current folder" {
    under env -i
    is_healthy
    mkdir gone && cd gone && rmdir ../gone
    under env HOME="$BATS_TEST_TMPDIR/nonexistent"
    is_healthy
}

@test "a uid without a name" {
    [ "$(id -u)" = 0 ] || skip "only root can change its uid"
    chmod 1777 "$TMPDIR" "$HOME"
    under setpriv --reuid 54321 --regid 54321 --clear-groups --inh-caps +dac_read_search --ambient-caps +dac_read_search \
        --securebits +no_setuid_fixup env ASAN_OPTIONS=detect_leaks=0
    is_healthy
}

@test "a read-only root, with and without a place for temporary files" {
    unshare -rm true || skip "this system forbids namespaces"
    local freeze='for place in $(findmnt -rno TARGET); do mount -o remount,bind,ro "$place" 2>/dev/null; done; ! touch "$HOME/x" 2>/dev/null'
    under unshare -rm sh -c "$freeze"' && mount -t tmpfs tmp "$TMPDIR" && mount -t tmpfs home "$HOME" && exec "$@"' -
    is_healthy
    under unshare -rm sh -c "$freeze"' && exec "$@"' -
    fails_with tmpdir-unusable
    expect 'check("kernel.matmul").status == "pass"'
}

@test "few open files: healthy or unknown, and never a false cause" {
    without_sanitizers
    machine mi210 mi210 mi210 mi210
    export FAKE_GPUS=gfx90a@03,gfx90a@04,gfx90a@05,gfx90a@06
    for files in 4 5 6 7 8 9 10 12; do
        under prlimit --nofile=$files
        expect '.verdict.status == "supported" or (.verdict | .status == "unknown" and (.summary | contains("Too many open files")))'
        left_nothing
    done
    expect_verdict supported 0
}

@test "little memory: a report or an error that says so, and never a fault of the node" {
    without_sanitizers
    local seen=''
    for kib in $(seq 5000 500 14000) 20000 30000 50000 2000000; do
        prlimit --as=$((kib << 10)) "$DOCTOR" --version >/dev/null 2>&1 || continue
        under prlimit --as=$((kib << 10))
        expect '(.error // "out of memory" | startswith("out of memory")) and (.verdict.cause | IN(null, "false-out-of-memory"))'
        seen+=$status
        left_nothing
    done
    [[ $seen == *[12]*0 ]]
}

@test "a library that a limit on address space keeps from loading is not called broken" {
    without_sanitizers
    SOURCE='char large[1 << 30];' layered librocblas.so.5
    under prlimit --as=$((500 << 20))
    fails_with false-out-of-memory
    fix_has 'ulimit -v'
}

@test "a GPU that vanishes in mid-run is a fault of the node, and no other GPU is taken for it" {
    export FAKE_GONE=$BATS_TEST_TMPDIR/gone
    FAKE=vanish:smoke_matmul replay_with_rocm
    fails_with driver-error
    expect 'check("blas.gemm") | .scope == "node" and (.summary | contains("vanished"))'
    rm "$FAKE_GONE"
    machine mi210 mi210
    FAKE_GPUS=gfx90a@03,gfx90a@04 FAKE=vanish:hipMemGetInfo replay_with_rocm
    # GPU 1's worker may cause the loss before GPU 0's has begun. Then the copy meets it, and the product is not tried.
    expect '.verdict.cause == "driver-error" and ([.checks[] | select(.device == 0)] |
        (map(select(.status == "fail")) | length == 1 and (.[0].summary | contains("vanished"))) and
        (map(select(.id | IN("kernel.copy", "blas.gemm")) | .status) | IN(["pass", "fail"], ["fail", "skip"])))'
}

@test "kernels that started before HIP had listed the GPUs count only for the GPU that they ran on" {
    machine mi210 mi210
    FAKE_GPUS=gfx90a@04,gfx90a@03 FAKE=error:hipMemcpy=999 FAKE_ON=04 replay --rocm "$ROCM" --level smoke
    expect '[.checks[] | select(.id == "kernel.copy") | [.device, .status]] | sort == [[0, "pass"], [1, "fail"]]'
}

@test "64 runs at once" {
    local runs=()
    for run in $(seq 64); do
        "$DOCTOR" --sysroot "$M" --rocm "$ROCM" --level smoke --timeout 300 --output jsonl="$REPORT.$run" --output json="$REPORT" >/dev/null 3>&- &
        runs+=($!)
    done
    for run in "${runs[@]}"; do wait "$run"; done
    [ "$(jq -r .verdict.status "$REPORT" "$REPORT".* | uniq -c | xargs)" = '65 supported' ]
    left_nothing
}

@test "a FIFO, a link loop, a folder or garbage in place of each file that it reads" {
    new_venv
    fake_jax 0.7.1 7
    tensile "$ROCM/lib/rocblas/library" gfx1100
    put etc/group render:x:992:
    put proc/cmdline quiet
    put "$(card 03)/hwmon/hwmon0/temp2_input" 50000
    manifest .
    mkdir -p "$(dirname "$ROCM_DOCTOR_TABLES")"
    cp "$BUILD/tables.json" "$ROCM_DOCTOR_TABLES"
    run -0 "$PYTHON" "$ROOT/tests/oracles/with_damage.py" "$M" "$ROCM" "$ENV" "$(dirname "$ROCM_DOCTOR_TABLES")" -- \
        "$DOCTOR" --sysroot "$M" --rocm "$ROCM" --python "$ENV" --json
    left_nothing
}
