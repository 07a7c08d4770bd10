#!/usr/bin/env bats
# Why a library does not load. The libraries are made here, and the loader is the real one.

load ../lib/common

setup() {
    isolate
    fake_rocm
    OTHER=$BATS_TEST_TMPDIR/other
}

loads() { json --no-gpu --rocm "$ROCM"; }
# As the user's programs would: without --rocm, whose folder would come first.
loads_as_is() { ROCM_PATH=$ROCM json --no-gpu; }
evidence_has() { jq -r '.checks[] | select(.cause) | .evidence[]' "$REPORT" | tee /dev/stderr | grep -qF -- "$1"; }

@test "the whole list of what is missing, who needs each, and where it was looked for" {
    shared_object "$ROCM/lib/libdw.so.9" 'int a;'
    shared_object "$ROCM/lib/libdeep.so.2" 'int b;'
    shared_object "$ROCM/lib/libmiddle.so.1" 'int c;' "$ROCM/lib/libdeep.so.2" -Wl,-rpath,/own/run/path
    layered libamdhip64.so.7 "$ROCM/lib/libdw.so.9" "$ROCM/lib/libmiddle.so.1"
    loads
    is_healthy
    rm "$ROCM/lib/libdeep.so.2"
    loads
    fails_with missing-dependency-library
    evidence_has "libmiddle.so.1 looked for it in $ROCM/lib, /own/run/path, /etc/ld.so.cache"
    rm "$ROCM/lib/libdw.so.9"
    loads
    says 'libamdhip64.so.7 needs libdw.so.9'
    says 'libmiddle.so.1 needs libdeep.so.2, which is missing'
}

@test "a near miss, in each library that is covered" {
    for pair in libamdhip64.so.7=hip.load librocblas.so.5=blas.registered libMIOpen.so.1=dnn.registered \
        libhipblaslt.so.1=blaslt.load librccl.so.1=rccl.load; do
        rm -rf "$ROCM" && fake_rocm
        shared_object "$ROCM/lib/libroc_test.so.6" 'int a;'
        layered "${pair%=*}" "$ROCM/lib/libroc_test.so.6"
        loads
        is_healthy
        mv "$ROCM"/lib/libroc_test.so.{6,7}
        loads
        fails_with soname-skew
        expect "check(\"${pair#*=}\").summary | contains(\"needs libroc_test.so.6, and you have libroc_test.so.7\")"
    done
}

@test "one missing library under several is one failure, and another is another" {
    shared_object "$OTHER/libshared.so.1" 'int a;'
    shared_object "$OTHER/libsingle.so.1" 'int b;'
    layered librocblas.so.5 "$OTHER/libshared.so.1"
    layered libMIOpen.so.1 "$OTHER/libshared.so.1"
    loads
    fails_with missing-dependency-library
    layered librccl.so.1 "$OTHER/libsingle.so.1"
    loads
    expect '[.checks[] | select(.status == "fail") | .id] == ["blas.registered", "rccl.load"]'
}

@test "the fix suits how ROCm was installed" {
    while IFS='|' read -r place mark modules fix; do
        ROCM=$BATS_TEST_TMPDIR/$place
        fake_rocm
        mkdir -p "$ROCM/$mark"
        shared_object "$ROCM/lib/libroc_part.so.1" 'int a;'
        layered librocblas.so.5 "$ROCM/lib/libroc_part.so.1"
        mv "$ROCM"/lib/libroc_part.so.{1,2}
        LOADEDMODULES=$modules loads
        fails_with soname-skew
        fix_has "$fix"
    done <<EOT
opt|.info||all of ROCm's packages at one release
env|conda-meta||conda update -p $BATS_TEST_TMPDIR/env
site-packages/_rocm_sdk_core|.||pip check
apps|.|rocm/7.2|module purge
EOT
}

@test "a library that is there, where the loader does not look; the printed fix cures it" {
    shared_object "$ROCM/lib/libpart.so.1" 'int a;'
    layered libamdhip64.so.7 "$ROCM/lib/libpart.so.1"
    loads_as_is
    fails_with missing-dependency-library
    apply_fix
    loads_as_is
    is_healthy
}

@test "run paths are followed as the loader follows them" {
    shared_object "$ROCM/lib/private/libinner.so.1" 'int a;'
    shared_object "$ROCM/lib/private/libouter.so.1" 'int b;' "$ROCM/lib/private/libinner.so.1"
    shared_object "$OTHER/libgone.so.1" 'int c;'
    # An RPATH serves the dependencies' needs too, and a RUNPATH does not.
    # shellcheck disable=SC2016
    local flags=("$ROCM/lib/private/libouter.so.1" "$OTHER/libgone.so.1" '-Wl,-rpath,$ORIGIN/private')
    layered librocblas.so.5 "${flags[@]}" -Wl,--disable-new-dtags
    loads
    expect 'check("blas.registered").summary | contains("libgone") and (contains("libinner") | not)'
    layered librocblas.so.5 "${flags[@]}" -Wl,--enable-new-dtags
    loads
    says libinner
}

# lacks_version NAME [FOLDER]: MIOpen loads with a version that it needs of that library, and is then run without.
lacks_version() {
    rm -rf "$ROCM" "$OTHER" && fake_rocm
    mkdir -p "$OTHER/${2:-}"
    versioned_object "$OTHER/lib/$1" V_1 V_2
    SOURCE='void at_V_2(void); void use(void) { at_V_2(); }' layered libMIOpen.so.1 "$OTHER/lib/$1" -Wl,-rpath,"$OTHER/lib"
    loads
    is_healthy
    versioned_object "$OTHER/lib/$1" V_1
    loads
    says "libMIOpen.so.1 needs V_2, which $OTHER/lib/$1 lacks"
}

@test "symbol versions: of one of ROCm's own libraries, of the system's, and of conda's libstdc++" {
    lacks_version libpart.so.1
    fails_with soname-skew
    lacks_version libstdc++.so.99
    fails_with system-libs-too-old
    lacks_version libstdc++.so.99 conda-meta
    fails_with conda-libstdcxx
}

@test "an old libstdc++ in the active conda environment, which only its Python would load" {
    without_sanitizers "UBSan has loaded the system's libstdc++ already"
    versioned_object "$BATS_TEST_TMPDIR/system/libstdc++.so.6" GLIBCXX_3.4.29 GLIBCXX_3.4.30
    SOURCE='void at_GLIBCXX_3_4_30(void); void use(void) { at_GLIBCXX_3_4_30(); }' \
        layered librccl.so.1 "$BATS_TEST_TMPDIR/system/libstdc++.so.6" -Wl,-rpath,"$BATS_TEST_TMPDIR/system"
    versioned_object "$OTHER/lib/libstdc++.so.6" GLIBCXX_3.4.29 GLIBCXX_3.4.30
    CONDA_PREFIX=$OTHER loads
    is_healthy
    versioned_object "$OTHER/lib/libstdc++.so.6" GLIBCXX_3.4.29
    CONDA_PREFIX=$OTHER loads
    warns_with conda-libstdcxx
    says GLIBCXX_3.4.30
}

@test "Apptainer's host libraries are blamed only when they do harm" {
    local host=$OTHER/.singularity.d/libs
    versioned_object "$ROCM/lib/libimage.so.1" V_1
    shared_object "$host/libdrm_test.so.2" 'int a;'
    layered libamdhip64.so.7 "$host/libdrm_test.so.2"
    LD_LIBRARY_PATH=$host loads
    is_healthy
    expect 'check("hip.load").evidence | any(contains("is the host"))'
    versioned_object "$OTHER/libimage.so.1" V_1 V_2
    shared_object "$host/libdrm_test.so.2" 'void at_V_2(void); void use(void) { at_V_2(); }' "$OTHER/libimage.so.1"
    LD_LIBRARY_PATH=$host loads
    fails_with apptainer-host-libs
}

@test "another ROCm's comgr ahead of HIP's own warns, and is blamed when HIP then fails" {
    # shellcheck disable=SC2016
    layered libamdhip64.so.7 '-Wl,-rpath,$ORIGIN,--enable-new-dtags'
    shared_object "$ROCM/lib/libamd_comgr.so.3" 'int a;'
    shared_object "$OTHER/lib/libamd_comgr.so.3" 'int b;'
    loads_as_is
    is_healthy
    LD_LIBRARY_PATH=$OTHER/lib loads_as_is
    warns_with two-rocm-copies-in-process
    LD_LIBRARY_PATH=$OTHER/lib FAKE=abort:load loads_as_is
    expect '.verdict.cause == "two-rocm-copies-in-process"'
}

@test "two HIPs in one process; a library of another installation is only not this one's" {
    shared_object "$OTHER/lib/libamdhip64.so.6" 'int a;'
    layered librccl.so.1 "$OTHER/lib/libamdhip64.so.6" -Wl,-rpath,"$OTHER/lib"
    loads
    fails_with two-rocm-copies-in-process
    says "$OTHER/lib/libamdhip64.so.6 beside $ROCM/lib/libamdhip64.so.7"
    mv "$ROCM/lib/librccl.so.1" "$OTHER/lib"
    LD_LIBRARY_PATH=$ROCM/lib:$OTHER/lib loads_as_is
    is_healthy
    build_fake librocblas.so.5
    loads
    fails_with two-rocm-copies-in-process
}

@test "an executable stack is a fault only where the loader refuses it" {
    layered librccl.so.1 -Wl,-z,execstack 2>/dev/null
    # This stands in for the refusal of glibc 2.41 and later.
    shared_object "$OTHER/refuse.so" '
        void *dlsym(void *, const char *); char *strstr(const char *, const char *);
        void *dlopen(const char *path, int flags) {
            return path && strstr(path, "librccl") ? 0 : ((void *(*)(const char *, int))dlsym((void *)-1, "dlopen"))(path, flags); }
        char *dlerror(void) { return "librccl.so.1: cannot enable executable stack as shared object requires"; }'
    LD_PRELOAD=$OTHER/refuse.so ASAN_OPTIONS=verify_asan_link_order=0 loads
    fails_with exec-stack-glibc
    fix_has "realpath $ROCM/lib/librccl.so.1"
    layered librccl.so.1 -Wl,-z,noexecstack
    loads
    is_healthy
}

@test "a missing unversioned name: needed at once, or opened later by hiprtc or RCCL; the printed fix cures it" {
    shared_object "$ROCM/lib/libpart.so" 'int a;'
    layered librocblas.so.5 "$ROCM/lib/libpart.so"
    mv "$ROCM"/lib/libpart.so{,.3}
    loads
    fails_with unversioned-so-missing
    apply_fix

    shared_object "$ROCM/lib/libhiprtc.so.7" 'const char *name = "libamdhip64.so";'
    layered libMIOpen.so.1 "$ROCM/lib/libhiprtc.so.7"
    loads
    warns_with unversioned-so-missing
    apply_fix

    # ROCr is in a prefix of its own, as Spack has it.
    shared_object "$OTHER/libhsa-runtime64.so.1" 'int a;'
    local rocr=("$OTHER/libhsa-runtime64.so.1" "-Wl,-rpath,$OTHER")
    SOURCE='const char *name = "libhsa-runtime64.so.1";' layered librccl.so.1 "${rocr[@]}"
    loads
    is_healthy
    SOURCE='const char *name = "libhsa-runtime64.so";' layered librccl.so.1 "${rocr[@]}"
    loads
    warns_with unversioned-so-missing
    fix_has "ln -s $OTHER/libhsa-runtime64.so.1 $ROCM/lib/libhsa-runtime64.so"
    apply_fix
    loads
    is_healthy
}

@test "a file that is no library" {
    rm "$ROCM/lib/libMIOpen.so.1"
    echo 'not a library' >"$ROCM/lib/libMIOpen.so.1"
    loads
    fails_with library-broken
}

@test "a truncated dependency of several libraries is one failure that names it; so is a dangling link" {
    shared_object "$ROCM/lib/libdep.so.1" 'char data[100000] = {1};'
    for library in librocblas.so.5 libMIOpen.so.1 librccl.so.1; do layered "$library" "$ROCM/lib/libdep.so.1"; done
    truncate -s 5000 "$ROCM/lib/libdep.so.1"
    loads
    fails_with library-broken
    fix_has "$ROCM/lib/libdep.so.1"
    rm -r "$ROCM" && fake_rocm
    ln -s gone "$ROCM/lib/librccl.so.1"
    loads
    fails_with library-broken
}

@test "a second HIP under several libraries is one failure" {
    shared_object "$OTHER/lib/libamdhip64.so.6" 'int a;'
    for library in librocblas.so.5 libMIOpen.so.1; do layered "$library" "$OTHER/lib/libamdhip64.so.6" -Wl,-rpath,"$OTHER/lib"; done
    loads
    fails_with two-rocm-copies-in-process
}

@test "a library of another ROCm that does not load with this one is no fault of this one" {
    shared_object "$OTHER/lib/libamdhip64.so.7" 'int a;'
    shared_object "$OTHER/lib/libroc_own.so.1" 'int b;'
    shared_object "$OTHER/lib/librccl.so.1" 'int ncclCommInitRank;' "$OTHER/lib/libroc_own.so.1"
    CONDA_PREFIX=$OTHER loads_as_is
    is_healthy
    expect 'check("rccl.load").summary | contains("belongs to another")'
}

@test "a near miss in a library of the system's is not mended by reinstalling ROCm" {
    shared_object "$ROCM/lib/libtinfo_test.so.5" 'int a;'
    layered librocblas.so.5 "$ROCM/lib/libtinfo_test.so.5"
    mv "$ROCM"/lib/libtinfo_test.so.{5,6}
    loads
    fails_with soname-skew
    fix_has 'apt-file search libtinfo_test.so.5'
}

@test "hipDNN's engine plugins" {
    local engines=$ROCM/lib/hipdnn_plugins/engines
    layered libhipdnn_backend.so
    loads
    warns_with hipdnn-engine-missing
    shared_object "$engines/libmiopen_plugin.so" 'int a;' "$BUILD/tests/libfake.so"
    loads
    is_healthy
    expect 'check("hipdnn.engines").summary | contains("libmiopen_plugin.so")'
    shared_object "$engines/libstale.so" 'int hipdnnPluginGetName;'
    loads
    warns_with hipdnn-engine-missing
    says 'libstale.so lacks hipdnnPluginGetVersion'
}
