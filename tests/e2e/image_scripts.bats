#!/usr/bin/env bats
# The parts of the images that need no container engine.

load ../lib/common

setup() {
    isolate
    unset ROCM
    cd "$BATS_TEST_TMPDIR" || return
}

@test "the docs and the CI matrix follow the table" {
    "$ROOT/docker/table.sh" docs "$ROOT/docs/images.md" | diff - "$ROOT/docs/images.md"
    "$ROOT/docker/table.sh" matrix >"$REPORT"
    expect '.include | length == 6 and .[0] == {rocm: "7.2", flavour: "slim"}'
}

@test "an image that cannot be is refused, with the reason" {
    # shellcheck disable=SC2016
    for pair in 'ROCM=9.9:choose from 7.2 6.4' 'FLAVOUR=full:choose from slim default' 'FLAVOUR=jax:lacks libraries' \
        'GFX=$(id):GFX takes targets' 'GFX=gfx1100 FLAVOUR=slim:slim has no kernel files' 'BASE=x FLAVOUR=jax:needs JAX='; do
        # shellcheck disable=SC2086
        run -2 env ${pair%%:*} "$ROOT/docker/image.sh"
        [[ $output == *"${pair#*:}"* ]]
    done
}

@test "the entry point runs a program, and gives the rest to the doctor" {
    local entry=$ROOT/docker/inside/entrypoint.sh
    PATH=$BUILD/bin:$PATH
    [ "$("$entry" echo 'a  b')" = 'a  b' ]
    [[ $("$entry" --version) == rocm-doctor* ]]
    "$entry" checks --json | jq -e .checks
    # shellcheck disable=SC2016
    [[ $(HOME=/absent TMPDIR=/absent "$entry" sh -c 'echo "$MIOPEN_USER_DB_PATH"') == /var/tmp/* ]]
}

@test "the check of our declarations fails on a header that differs" {
    mkdir hsa
    cat >hsa/hsa_ext_amd.h <<'END'
struct agent { unsigned long handle; };
int hsa_init();
int hsa_iterate_agents(int (*)(agent, void *), void *);
int hsa_agent_get_info(agent, int, void *);
enum { HSA_DEVICE_TYPE_GPU = 1, HSA_AGENT_INFO_DEVICE = 17, HSA_AMD_AGENT_INFO_CHIP_ID = 0xa000,
       HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT = 0xa002, HSA_AMD_AGENT_INFO_BDFID = 0xa006 };
END
    run -0 "$ROOT/tests/headers/check.sh" .
    [[ $output == *'rocr: our declarations agree'* ]]
    cp hsa/hsa_ext_amd.h right.h
    for change in 's/= 17/= 18/' 's/hsa_init()/hsa_init(int)/' 's/agent, int,/agent, float,/' 's/unsigned long/unsigned/'; do
        sed "$change" right.h >hsa/hsa_ext_amd.h
        run -1 "$ROOT/tests/headers/check.sh" .
    done
}
