#!/usr/bin/env bats
# What the doctor must not read or run.

load ../lib/common

setup() {
    isolate
    machine rx7900xtx
    TRAP=$BATS_TEST_TMPDIR/trap
    mkdir "$TRAP"
    cd "$BATS_TEST_TMPDIR" || return
}

teardown() { stop_serving; }

# traps FOLDER: libraries, an interpreter and modules, each of which leaves $TRAP/sprung when it is run.
traps() {
    local source="int creat(const char *, int); __attribute__((constructor)) static void spring(void) { creat(\"$TRAP/sprung\", 0666); }"
    shared_object "$1/libamdhip64.so" "$source"
    for name in libamdhip64.so.{5,6,7} librocblas.so.5 libMIOpen.so.1 libOpenCL.so.1 libcurl.so.4 librocm_smi64.so libneeded.so xlr-plugin.so; do
        cp "$1/libamdhip64.so" "$1/$name"
    done
    printf '#!/bin/sh\ntouch %s/sprung\n' "$TRAP" >"$1/python3"
    chmod +x "$1/python3"
    for name in jax json sitecustomize; do echo "open('$TRAP/sprung', 'w')" >"$1/$name.py"; done
    ln -s . "$1/lib" && ln -s . "$1/bin" && ln -s . "$1/.venv" && touch "$1/pyvenv.cfg"
}

@test "a recording makes it read nothing outside, and run nothing" {
    strace -o /dev/null true || skip "this system forbids ptrace"
    traps "$TRAP"
    echo SECRET >"$TRAP/secret"
    traps "$M/opt/rocm"
    ln -sf "$TRAP/secret" "$M/proc/sys/kernel/osrelease"
    ln -s "../../../../../../../../../../../../..$TRAP/secret" "$M/$(card 03)/vbios_version"
    ln -s "$TRAP" "$M/etc"
    for name in PATH LD_LIBRARY_PATH ROCM_PATH VIRTUAL_ENV CONDA_PREFIX PYTHONPATH HOME TMPDIR XLR_PLUGIN_PATH; do
        manifest ".variables.$name = \"$TRAP\""
    done
    local log=$BATS_TEST_TMPDIR/calls
    ASAN_OPTIONS=detect_leaks=0 strace -fo "$log" -e trace=%file,%process "$DOCTOR" --sysroot "$M" --json >"$REPORT"
    expect '.gpus[0].gfx == "gfx1100" and (tojson | contains("SECRET") | not)'
    [ "$(grep -c 'execve(' "$log")" = 1 ]
    # Once it has opened the recording, each path that it gives the kernel lies in there.
    run -0 sed -n "\\|\"$M/|,\$ s/^[0-9]* *[a-z0-9]*([^\"]*\"\\([^\"]\\+\\)\".*/\\1/p" "$log"
    [ "${#lines[@]}" -gt 50 ]
    [ -z "$(grep -v -e "^$M" -e '^/proc/self/' -e '^/dev/urandom' <<<"$output" | tee /dev/stderr)" ]
    [ ! -e "$TRAP/sprung" ]
}

@test "root runs and loads nothing from the current folder, whatever its search paths say" {
    local as_root=()
    [ "$(id -u)" = 0 ] || as_root=(unshare -r)
    "${as_root[@]}" true || skip "this system forbids namespaces"
    fake_rocm
    new_venv
    fake_jax 0.7.1 7
    traps "$TRAP"
    shared_object "$BATS_TEST_TMPDIR/unseen/libneeded.so" 'int needed;'
    layered librocblas.so.5 "$BATS_TEST_TMPDIR/unseen/libneeded.so"
    serve "$BATS_TEST_TMPDIR/unseen"
    cd "$TRAP"
    for here in '' . ./; do
        for command in --no-gpu "--no-gpu --rocm $ROCM --python $ENV" "--sysroot $M --rocm $ROCM --python $ENV --level full" devices \
            "update $INDEX"; do
            # shellcheck disable=SC2086
            run "${as_root[@]}" env {LD_LIBRARY_PATH,PYTHONPATH,XLR_PLUGIN_PATH}="$here:/nonexistent" PATH="$here:$PATH" \
                ROCM_PATH= VIRTUAL_ENV= "$DOCTOR" $command
            [ "$status" -le 2 ]
            [ ! -e sprung ]
        done
    done
    # The traps do work, where the folder is named.
    LD_LIBRARY_PATH=$TRAP run "$DOCTOR" --no-gpu --rocm "$ROCM"
    [ -e sprung ]
}
