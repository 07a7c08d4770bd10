#!/usr/bin/env bats
# rocm-doctor wheels with simple indexes, served on loopback.

load ../lib/common

setup() {
    isolate
    new_house
    wheel a 1 b
    mkdir -p "$CONTENT" && head -c 3M /dev/urandom >"$CONTENT/ballast"
    remote b 1+local c
    remote c 1
}
teardown() { stop_serving; }

remote() { HOUSE=$PWD/index wheel "$@"; }
bytes_served() { awk '{sum += $3} END {print sum}' index.log; }

@test "HTML and JSON pages, with metadata files, ranges or neither" {
    for features in '' json metadata 'json metadata' ranges; do
        # shellcheck disable=SC2086
        serve index $features
        audit a --index "$INDEX"
        no_faults
        expect '.wheels | map([.name, .from_index]) == [["a", false], ["b", true], ["c", true]]'
        [[ $features != *metadata && $features != ranges ]] || [ "$(bytes_served)" -lt 1000000 ]
    done
    pip_resolves
}

@test "a yanked wheel is taken only when pinned, and one for a newer Python is not fetched" {
    remote c 2 && touch "$WHEEL.yanked"
    remote c 3 'Requires-Python: >=4'
    for features in ranges json; do
        serve index $features
        audit c --index "$INDEX"
        expect '.wheels[0].version == "1"'
        audit c==2 --index "$INDEX"
        expect '.wheels[0].version == "2"'
        run ! grep c-3 index.log
    done
}

@test "several indexes, a redirect, and a slash at the end" {
    serve index
    audit a --index "${INDEX%simple}moved/" --index "$INDEX"
    no_faults
    pip_resolves
}

@test "an index that fails is not taken for a missing wheel" {
    serve index broken
    audit a --index "$INDEX"
    [ "$status" -eq 2 ]
    expect '.install == null and (check("wheels.index").summary | contains("503")) and all(.checks[]; .cause == null)'
    run -2 "$DOCTOR" wheels "$HOUSE" a --index "file://$PWD/index"
    [[ $output == *http* ]]
}

@test "a password in the URL is never printed" {
    serve index
    audit a absent --index "${INDEX/127/me:secret@127}" -v
    faults_are fail:wheel-unresolvable
    run ! grep secret "$REPORT"
    audit a --index "${INDEX/127/me:secret@127}"
    no_faults
    run ! grep secret "$REPORT"
}
