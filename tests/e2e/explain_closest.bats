#!/usr/bin/env bats
# A log that no pattern knows gets the closest known message as a guess.

load ../lib/common

HARMLESS='/opt/amdgpu/share/libdrm/amdgpu.ids: No such file or directory'
# xFormers's message, with other words than the pattern's.
REWORDED='NotImplementedError: No suitable operator was found for memory_efficient_attention_forward with inputs'

setup() {
    isolate
    cd "$BATS_TEST_TMPDIR" || return
}

@test "a reworded message gets the known one's cause and fix as a guess, and the log stays unrecognised" {
    explain 'Loading the model' "$REWORDED"
    exits_with 2
    expect '.findings == []'
    expect '.closest | .cause == "addon-not-for-rocm" and .likelihood == "possible" and .line_number == 2'
    expect '.closest | (.known_line | contains("No operator found")) and (.fix.commands | any(contains("xformers")))'
    run -2 "$DOCTOR" explain <<<"$REWORDED"
    [[ $output == *'not recognised'*'A GUESS'*"1> $REWORDED"*'The known message: '*'No operator found'*'Fix ('* ]]
}

@test "the guess names its line and file, also at the end of a long log or far before it" {
    seq -f 'step %g of the run' 30000 >steps
    printf '%s\r\n' 'Done' "$REWORDED" >last
    json explain steps last
    expect '.closest | .file == "last" and .line_number == 2'
    cat steps last >whole
    json explain whole
    expect '.closest.line_number == 30002'
    json explain last steps
    expect '.closest | .file == "last" and .line_number == 2 and .cause == "addon-not-for-rocm"'
}

@test "the guess's fix is worded for the log's Python" {
    explain '  File "/srv/venv/lib/python3.12/site-packages/app/main.py", line 3, in run' "$REWORDED"
    expect '.closest.fix.commands | any(startswith("/srv/venv/bin/python "))'
}

@test "there is no guess beside a known fault, for another maker's GPU, or for a line like no known one" {
    explain "$REWORDED" 'HIP error: invalid device function'
    expect '.findings != [] and .closest == null'
    explain 'NVIDIA GeForce RTX 4090' "$REWORDED"
    expect '.closest == null'
    explain 'KeyError: the quarterly ledger has no column for marmalade'
    expect '.unexplained_line == 1 and .closest == null'
}

@test "trouble that the program went on from gets no guess" {
    local trouble=${REWORDED#*: }', which is unsupported'
    explain "$trouble"
    expect '.closest.cause == "addon-not-for-rocm"'
    explain "$trouble" 'step 1' 'step 2' 'step 3'
    expect '.closest == null'
    explain "WARNING: $trouble"
    expect '.closest == null'
}

@test "a harmless line does not keep a failure beside it from its guess" {
    explain "$HARMLESS" "$REWORDED"
    exits_with 2
    expect '.findings[0].harmless and .closest.line_number == 2'
}
