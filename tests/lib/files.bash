# shellcheck shell=bash
# Makes libraries, bundles and kpack archives.

# shared_object PATH SOURCE FLAG...: a library from one line of C, with its file's name as its soname.
shared_object() {
    mkdir -p "$(dirname "$1")"
    rm -f "$1"
    echo "$2" | "${CC:-cc}" -shared -fPIC -xc - -xnone -Wl,-soname,"$(basename "$1")",--no-as-needed -o "$1" "${@:3}"
}

# layered NAME FLAG...: that library of $ROCM as a thin one on the fake, so that it can have needs and code of its own.
layered() { shared_object "$ROCM/lib/$1" "${SOURCE:-int layer;}" "$BUILD/tests/libfake.so" "${@:2}"; }

# versioned_object PATH VERSION...: a library with a function for each version, such as at_V_1 for V_1.
versioned_object() {
    local script=$BATS_TEST_TMPDIR/versions.map source=''
    : >"$script"
    for version in "${@:2}"; do
        echo "$version { global: at_${version//./_}; };" >>"$script"
        source+="void at_${version//./_}(void) {}"
    done
    shared_object "$1" "$source" -Wl,--version-script="$script"
}

# bundle [--compress] TARGET...: prints a bundle made by clang's own bundler.
bundle() {
    local flags=() ids=host-x86_64-unknown-linux-gnu inputs=(--input=/dev/null) file=$BATS_TEST_TMPDIR/bundle
    head -c 20000 "$DOCTOR" >"$file.code"
    for target; do
        if [ "$target" = --compress ]; then
            flags=(--compress)
        else
            ids+=,hipv4-amdgcn-amd-amdhsa--$target
            inputs+=(--input="$file.code")
        fi
    done
    clang-offload-bundler-22 --type=bc --bundle-align=4096 --targets="$ids" "${inputs[@]}" "${flags[@]}" --output="$file"
    cat "$file"
}

# add_section LIBRARY NAME: gives the library a section with what is on standard input.
add_section() {
    cat >"$BATS_TEST_TMPDIR/section"
    objcopy --add-section "$2=$BATS_TEST_TMPDIR/section" "$1"
}

# little_endian BYTES NUMBER
little_endian() {
    for ((byte = 0; byte < $1; byte++)); do printf '%b' "\\x$(printf %02x $((($2 >> 8 * byte) & 255)))"; done
}

# MessagePack: a string, and the head of a map.
pack_text() { printf '\xd9%b%s' "\\x$(printf %02x ${#1})" "$1"; }
pack_map() { little_endian 1 $((0x80 + $1)); }

# kpack_reference NAME PATH
kpack_reference() {
    pack_map 2
    pack_text kernel_name && pack_text "$1"
    pack_text kpack_search_paths && printf '\x91' && pack_text "$2"
}

# kpack_archive TARGET KEY...
kpack_archive() {
    printf KPAK && little_endian 4 1 && little_endian 8 64 && head -c 48 /dev/zero
    pack_map 1 && pack_text toc && pack_map $(($# - 1))
    for key in "${@:2}"; do
        pack_text "$key" && pack_map 1 && pack_text "$1" && pack_map 0
    done
}

# tensile FOLDER TARGET...
tensile() {
    mkdir -p "$1"
    for target in "${@:2}"; do echo index >"$1/TensileLibrary_lazy_$target.dat"; done
}

# as_nobody COMMAND...: as a user without root's power over files, who can reach $BATS_TEST_TMPDIR.
as_nobody() {
    if [ "$(id -u)" = 0 ]; then
        setpriv --reuid 54321 --regid 54321 --clear-groups --inh-caps +dac_read_search --ambient-caps +dac_read_search "$@"
    else
        "$@"
    fi
}

# kernel_bundle FLAG TARGET...: prints a bundle of the real smoke kernels. FLAG is --compress, or empty.
kernel_bundle() {
    local ids=host-x86_64-unknown-linux-gnu inputs=(--input=/dev/null)
    for target in "${@:2}"; do
        ids+=,hipv4-amdgcn-amd-amdhsa--$target
        inputs+=(--input="$ROOT/build/kernels/$target.hsaco")
    done
    clang-offload-bundler-22 --type=bc --bundle-align=4096 --targets="$ids" "${inputs[@]}" ${1:+"$1"} --output=-
}
