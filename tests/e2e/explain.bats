#!/usr/bin/env bats
# rocm-doctor explain.

load ../lib/common

LINE="rocBLAS error: Cannot read /opt/rocm/lib/rocblas/library/TensileLibrary.dat: Illegal seek for GPU arch : gfx1031"

setup() {
    isolate
    cd "$BATS_TEST_TMPDIR" || return
}

examples() { $PYTHON "$ROOT/tests/oracles/with_examples.py" "$DOCTOR" "$@"; }

@test "whole logs of JAX, and logs that are healthy or unrelated" { examples logs "$ROOT/tests/fixtures/logs.jsonl"; }

@test "public reports get their cause" {
    [ -e "$ROOT/../shared/faults/reports.jsonl" ] || skip "there is no ../shared"
    examples reports "$ROOT/../shared/faults/reports.jsonl"
}

@test "a log is read as people paste it" {
    echo "$LINE" >plain
    json explain plain
    local expected
    expected=$(jq -c '[.findings[] | [.cause, .summary, .fix]]' "$REPORT")
    [[ $expected == *gfx1031* ]]
    printf '\033[1;31m%s\033[0m%s\r\n' "${LINE:0:10}" "${LINE:10}" >colours
    iconv -t UTF-16 colours >powershell
    iconv -t UTF-16BE plain >unmarked
    echo "> > 2026-01-02T03:04:05Z [rank3]:  12: ${LINE// /  }" >quoted
    jq -nc --arg line "$LINE" '{log: ("start\n\u001b[31m" + $line + "\n")} | {inner: tojson}' | sed 's|/|\\/|g' >escaped
    yes "$LINE" | head -1000 >repeated
    { head -c 98250 /dev/zero | tr '\0' x && printf ' %s ' "$LINE" && head -c 300000 /dev/zero; } >long
    for file in colours powershell unmarked quoted escaped repeated long; do
        json explain <$file
        [ "$status" -eq 1 ]
        expect "[.findings[] | [.cause, .summary, .fix]] == $expected"
    done
}

@test "a log in UTF-16 keeps its letters, wherever the blocks end" {
    { yes 'Größe 😀' | head -20000 && echo "$LINE 日本 😀"; } | iconv -t UTF-16 >log
    json explain log
    expect '.findings[0] | .line_number == 20001 and (.line | endswith(" 日本 😀"))'
}

@test "a finding has its line's number, wherever the blocks end" {
    { seq 200000 && echo "$LINE"; } >log
    json explain log
    expect ".findings[0] | .line_number == 200001 and .line == \"$LINE\""
}

@test "what a line carries stays text in a command" {
    # shellcheck disable=SC2016
    local file='/opt/rocm/$(>ran)/libamdhip64.so'
    json explain <<<"ImportError: $file: cannot enable executable stack as shared object requires: Invalid argument"
    expect '.findings[0] | .cause == "exec-stack-glibc" and (.fix.commands[-1] | contains(">ran"))'
    # shellcheck disable=SC2317
    patchelf() { :; } && realpath() { echo "$1" >given; }
    eval "$(jq -r '.findings[0].fix.commands[]' "$REPORT")"
    [ "$(<given)" = "$file" ]
    [ ! -e ran ]
}
@test "an unrelated log is not recognised, and a file that cannot be read is named" {
    run -2 "$DOCTOR" explain "$ROOT/LICENSE"
    [[ $output == *'not recognised'* ]]
    echo "$LINE" | gzip >log.gz
    for pair in absent:'No such file' .:'Is a directory' log.gz:compressed; do
        run -2 "$DOCTOR" explain "${pair%:*}"
        [[ $output == *"${pair#*:}"* ]]
    done
}

@test "the fix uses what the log implies, and says how to find out the rest" {
    printf '%s\n' 'GPU: Radeon RX 7900 XTX' 'Invalid plugin kind specified: DNN' '[CpuDevice(id=0)]' >log
    json explain log
    expect '.findings[0].fix.summary | test("accepts gfx1100, one of 0\\.4\\.")'
    echo 'ImportError: libhipfftw.so.0: cannot open shared object file: No such file or directory' >log
    json explain log
    expect '.findings[0].fix.summary | test("ROCm 7\\.1 or later")'
    echo 'hipLaunchKernel: invalid device function' >log
    json explain log
    expect '.findings[0] | (.fix.summary | contains("for this GPU")) and .decide == "rocm-doctor run -- COMMAND"'
}

@test "a harmless line does not cover for a crash that is not recognised" {
    printf '%s\n' 'Invalid plugin kind specified: DNN' 'Traceback (most recent call last):' 'KeyError: 3' >log
    run -2 "$DOCTOR" explain log
    [[ $output == HARMLESS*'line 2 looks like a failure'* ]]
    json explain < <(head -1 log)
    expect '.findings[0].harmless and .unexplained_line == null'
}

@test "a path of Windows is not cut at its backslashes" {
    json explain <<<'rocBLAS error: Could not load C:\ROCm\rocblas/library/TensileLibrary_lazy_gfx1103.dat'
    expect '.findings[0] | .cause == "rocblas-tensile-missing" and (.summary | contains("gfx1103"))'
}
