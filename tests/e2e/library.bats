#!/usr/bin/env bats
# libxlr as a program that links it sees it.

load ../lib/common

setup() {
    export PKG_CONFIG_PATH=$BUILD/lib/pkgconfig
    cd "$BATS_TEST_TMPDIR" || return
}

@test "the manual's example builds through pkg-config, shared and static, and prints its product" {
    # shellcheck disable=SC2016
    sed -n '/^```c$/,/^```$/{/^```/!p}' "$ROOT/docs/libxlr.md" >example.c
    # shellcheck disable=SC2046,SC2086
    "${CC:-cc}" $SANITIZERS -Wall -Werror example.c $(pkg-config --cflags --libs xlr) -o shared
    LD_LIBRARY_PATH=$BUILD/lib run -0 ./shared cpu
    [ "$output" = '19 22 43 50' ]
    # shellcheck disable=SC2046,SC2086
    "${CC:-cc}" $SANITIZERS example.c $(pkg-config --cflags --static --libs xlr | sed 's/-lxlr/-l:libxlr.a/') -o static
    run -0 ./static cpu
    [ "$output" = '19 22 43 50' ]
}

@test "the shared library exports its headers' functions, all versioned, and nothing else" {
    grep -ohE '\bxlr_[a-z0-9_]+\(' "$BUILD"/include/xlr/*.h | tr -d '(' | grep -v _visitor | sort -u >declared
    nm -D --defined-only "$BUILD/lib/libxlr.so" | awk '$2 != "A" {print $3}' | sed -n 's/@@XLR_[0-9.]*$//; p' | sort | diff declared -
}

@test "the tool exports no function that could take the place of a library's" {
    run -0 nm -D --defined-only "$DOCTOR"
    [[ $output != *' T '* ]]
}

@test "nothing of a vendor's is linked, and the library neither prints nor exits" {
    run -0 readelf -d "$DOCTOR" "$BUILD/lib/libxlr.so"
    [[ $output != *hip* && $output != *OpenCL* && $output != *jansson* ]]
    run -1 grep -E ' U (_?exit|abort|f?puts|(__)?f?printf(_chk)?|perror|fwrite)@' <(nm -D "$BUILD/lib/libxlr.so")
}
