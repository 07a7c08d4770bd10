#!/usr/bin/env bats
# --post and update, against a real server on loopback.

load ../lib/common

setup() {
    isolate
    cd "$BATS_TEST_TMPDIR" || return
    unset SSL_CERT_FILE CURL_CA_BUNDLE REQUESTS_CA_BUNDLE PIP_CERT http_proxy https_proxy
    machine rx7900xtx
    mkdir served
    start
}
teardown() {
    stop_serving
    [ -z "${OTHER_SERVER:-}" ] || kill "$OTHER_SERVER"
}

start() {
    PROGRAM=collector serve served "$@"
    URL=http${1:+s}://127.0.0.1:$(<port)
}
with_tls() {
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem 2>/dev/null
    cat key.pem cert.pem >both.pem
    start both.pem
}
requests() { grep -c '^GET\|^POST' index.log; }
tables() { jq "$1" "$BUILD/tables.json" >served/tables.json; }
TODAY=$(date -u +%F) SOON=$(date -ud '2 days' +%F)
export TODAY SOON
NEWER='.date = env.SOON | .products += [{name: "Radeon RX 9999", gfx: "gfx1100", line: "radeon", pci: []}]'

@test "a report is posted with the token, over TLS that is verified" {
    with_tls
    export ROCM_DOCTOR_TOKEN=secret1
    run -2 "$DOCTOR" --sysroot "$M" --json --post "$URL/secret2/report?key=secret3"
    [[ $output == *certificate* && $output != *secret* ]]
    SSL_CERT_FILE=cert.pem replay --post "$URL/report"
    is_healthy
    [ "$(jq -c . served/report)" = "$(jq -c . "$REPORT")" ]
    grep -x 'POST /report Bearer secret1' index.log
    run -2 "$DOCTOR" --post http://collector.invalid/
    [[ $output == *'in the clear'* ]]
}

@test "PIP_CERT and REQUESTS_CA_BUNDLE may name a folder" {
    with_tls
    tables "$NEWER"
    mkdir authorities
    PIP_CERT=authorities run -2 "$DOCTOR" update "$URL/tables.json"
    cp cert.pem authorities
    openssl rehash authorities
    PIP_CERT=authorities run -0 "$DOCTOR" update "$URL/tables.json"
    SSL_CERT_FILE=absent REQUESTS_CA_BUNDLE=authorities run -0 "$DOCTOR" update "$URL/tables.json"
}

@test "a redirect takes the token along on its own port, and to no other" {
    with_tls
    tables "$NEWER"
    local other own
    other=$(<port)
    mv index.log other.log
    OTHER_SERVER=$SERVER SERVER=''
    start both.pem
    own=$(<port)
    export ROCM_DOCTOR_TOKEN=secret SSL_CERT_FILE=cert.pem
    json update "$URL/to/$other/tables.json"
    expect .installed
    [ "$(<other.log)" = 'GET /tables.json None' ]
    run -0 "$DOCTOR" update "$URL/to/$own/tables.json"
    grep -x 'GET /tables.json Bearer secret' index.log
    run -2 "$DOCTOR" update "$URL/moved/tables.json"
    [[ $output == *'not https'* ]]
    run -2 "$DOCTOR" update "$URL$(printf "/to/$own%.0s" {0..10})/tables.json"
    [[ $output == *redirects* ]]
}

@test "only what cannot have arrived is sent again, and a failed upload loses no report" {
    replay --post "$URL/busy-once/report"
    is_healthy
    [ "$(requests)" = 2 ]
    for path in fails moved; do
        start
        TMPDIR=$PWD run -2 "$DOCTOR" --sysroot "$M" --post "$URL/$path/report"
        [[ $output == *UNTESTED*'kept in '* && $(requests) = 1 ]]
        jq -e '.verdict.status == "untested"' "${output##* }"
    done
    rm "$M/dev/kfd"
    run -1 "$DOCTOR" --sysroot "$M" --json --post "$URL/fails/report"
}

@test "the copy that is kept during an upload goes once it has arrived" {
    mkdir kept
    TMPDIR=$PWD/kept run -0 "$DOCTOR" --sysroot "$M" --post "$URL/report"
    rmdir kept
}

@test "a proxy is used" {
    http_proxy=$URL no_proxy='' replay --post http://collector.invalid/report
    is_healthy
    grep '^POST http://collector.invalid/report' index.log
}

@test "a token for this machine passes through no proxy" {
    ROCM_DOCTOR_TOKEN=secret http_proxy=$URL no_proxy='' replay --post "$URL/report"
    grep '^POST /report' index.log
}

@test "newer tables are installed and used, and older ones are not" {
    tables "$NEWER"
    json update "$URL/busy-once/tables.json"
    expect '.installed and .date == env.SOON'
    json support --gpu 'RX 9999' --rocm 6.4.3
    expect '.rocm.status == "supported"'
    tables '.date = env.TODAY'
    json update "$URL/tables.json"
    expect '(.installed | not) and .date == env.SOON'
}

@test "tables that are not sound leave the installed ones as they are" {
    tables "$NEWER"
    json update "$URL/tables.json"
    cp "$ROCM_DOCTOR_TABLES" before
    for pair in '.format = 2:newer rocm-doctor' 'del(.rocm):rocm' '.products = []:products' '.jax[3].versions = 7:row 4' \
        'del(.products[0].name):name' '.rocm[0].radeon = [1]:radeon' '.date = "2099-19-39":no date' '.date = "2962-01-01":in the future' '"<html>":no support tables'; do
        tables "$NEWER | ${pair%:*}"
        run -2 "$DOCTOR" update "$URL/tables.json"
        [[ $output == *"${pair##*:}"* ]]
    done
    for pair in "$URL/endless/x larger than 8 MiB" "$URL/moved/tables.json not https" 'http://tables.invalid/ must be https' 'file:///etc/passwd not an http'; do
        run -2 "$DOCTOR" update "${pair%% *}"
        [[ $output == *"${pair#* }"* ]]
    done
    diff before "$ROCM_DOCTOR_TABLES"
    [ "$(ls tables)" = support.json ]
}

@test "a URL that is read in two ways is refused, and a broken one is not shown" {
    local port
    port=$(<port)
    ROCM_DOCTOR_TOKEN=secret run -2 "$DOCTOR" update "http://127.1:$port?@localhost:$port/tables.json"
    [[ $output == *'must be https'* ]]
    run -2 "$DOCTOR" update "http://me:sec@ret@localhost:$port/tables.json"
    [[ $output == *'not well formed'* && $output != *sec@ret* && $output != *ret@* ]]
    run ! requests
}

@test "tables with a trailing comma name the line" {
    printf '{\n"format": 1,\n}' >served/tables.json
    run -2 "$DOCTOR" update "$URL/tables.json"
    [[ $output == *'line 3'* ]]
}

@test "a known defect is one row, which update delivers" {
    fake_rocm 7.2.4
    new_venv
    package some_package 1.2.3
    local diagnose=(--rocm "$ROCM" --python "$ENV")
    replay "${diagnose[@]}"
    is_healthy
    tables '.date = env.SOON | .defects += [{
        when: {gfx: ["gfx110?"], rocm: ["7.2.0-7.2.4"], kernel: ["6.8"], "package:some-package": ["1.2"]},
        cause: "known-defect/variable", values: {variable: "HSA_ENABLE_SDMA", value: "0"},
        summary: "{package} hangs on {gfx}", source: "a tracker"}]'
    json update "$URL/tables.json"
    replay "${diagnose[@]}"
    warns_with known-defect
    expect 'check("rocm.defects") | .summary == "some-package 1.2.3 hangs on gfx1100" and .fix.commands == ["export HSA_ENABLE_SDMA=0"]'
    package some_package 1.3.0
    replay "${diagnose[@]}"
    is_healthy
}

@test "a pattern counts on a line on which a hundred heavier ones have their phrase, and do not match" {
    tables '.date = env.SOON | .patterns += [range(100) | {phrase: "frobnicator", regex: "number \(.)$", causes: "gpu-hang", weight: 3, summary: "No.", source: "none"}]
        | .patterns += [{phrase: "stalled", regex: "frobnicator", causes: "sdma-hang", weight: 2, summary: "It stalled.", source: "a tracker"}]'
    json update "$URL/tables.json"
    json explain <<<'frobnicator stalled'
    expect '.findings[0].cause == "sdma-hang"'
}

@test "update delivers a pattern, for logs and for children, and a target" {
    tables '.date = env.SOON | .targets += [{name: "gfx1109", elf: 200, integrated: true}]
        | .patterns += [{phrase: "frobnicator stalled", causes: "sdma-hang", weight: 3, in_children: true, summary: "It stalled.", source: "a tracker"}]'
    json update "$URL/tables.json"
    json explain <<<'error: frobnicator stalled'
    expect '.findings[0].cause == "sdma-hang"'
    fake_rocm
    FAKE=abort:hipMalloc FAKE_SAYS='frobnicator stalled' replay_with_rocm
    fails_with sdma-hang
    machine 110009
    replay
    expect '.gpus[0].integrated'
}

@test "rows for a newer doctor are passed over with a word, and no row brings a command or a path" {
    # shellcheck disable=SC2016
    tables '.date = env.SOON
        | .patterns += [{phrase: "first sign", causes: "not-yet-known", weight: 3, summary: "New.", source: "a tracker"},
            {phrase: "second sign", causes: "unversioned-so-missing", weight: 3, summary: "Link.", source: "a tracker",
             commands: ["touch ran"], values: {target: "$(touch ran)", link: "/etc/ran"}}]'
    run -0 "$DOCTOR" update "$URL/tables.json"
    [[ $output == *"no cause 'not-yet-known'"*Installed* ]]
    json explain <<<$'first sign\nsecond sign'
    expect '[.findings[].cause] == ["unversioned-so-missing"] and (.findings[0].fix | tojson | test("[ /]ran\\b") | not)'
}

@test "installed tables that are damaged are passed over with a word" {
    mkdir tables && echo '{"format": 1, ' >"$ROCM_DOCTOR_TABLES"
    run -0 "$DOCTOR" support --gpu 7900xtx --rocm 6.4.3
    [[ $output == *'passing over the tables'* ]]
}

@test "installed tables that are dated far ahead do not keep real ones out" {
    mkdir -p tables
    jq '.date = "2962-01-01"' "$BUILD/tables.json" >"$ROCM_DOCTOR_TABLES"
    tables "$NEWER"
    json update "$URL/tables.json"
    expect '.installed and .date == env.SOON'
}
