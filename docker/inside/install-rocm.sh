#!/bin/bash
# Installs the ROCm of ROW and FLAVOUR, with the kernel files of GFX alone if that is set, and lists all packages.
set -euo pipefail

# shellcheck source=docker/inside/debian.bash
source "$(dirname "$0")/debian.bash"
list=/usr/local/share/xlr/packages.txt
mkdir -p "${list%/*}"

install_packages() {
    local packages headers
    read -ra packages <<<"$(field slim) $([ "$FLAVOUR" = slim ] || field default)"
    read -ra headers <<<"$([ "$FLAVOUR" = slim ] || field headers)"
    open_suite
    # Only the C++ headers of the suite's own GCC have a name that will last.
    packages=("${packages[@]/libstdc++-dev/libstdc++-$(apt-cache depends g++ | sed -n 's/.*Depends: g++-\([0-9]*\)$/\1/p')-dev}")
    apt-get install -y -qq --no-install-recommends -t "$suite" "${packages[@]}" >/dev/null
    # These packages would bring hundreds of megabytes of libraries that nothing here loads.
    [ ${#headers[@]} = 0 ] || unpack_headers / "${headers[@]}" | sed 's/$/ (headers only)/' >>$list
    # hiprtc opens HIP by this name.
    for library in /usr/lib/*/libamdhip64.so.?; do ln -sf "${library##*/}" "${library%.?}"; done
    # Debian's MIOpen 6.4 runs its OpenCL compiler from the folder that it was built in.
    { grep -ahos '/build/[^[:space:][:cntrl:]]*/clang-[0-9]*' /usr/lib/*/libMIOpen.so.1 || true; } | sort -u | while read -r compiler; do
        mkdir -p "${compiler%/*}" && ln -s "/usr/bin/${compiler##*/}" "$compiler"
    done
    apt-get clean
    rm -rf /var/lib/apt/lists/* /var/cache/debconf/*-old
}

drop_other_targets() {
    local keep=()
    for target in ${GFX//,/ }; do
        if [ -z "$(find /usr/lib/*/rocblas -name "*${target}[._-]*" -print -quit)" ]; then
            echo "This rocBLAS has no kernel files for $target" >&2
            exit 1
        fi
        keep+=(! -name "*$target*")
    done
    find /usr/lib/*/rocblas /usr/share \( -path '*/rocblas/*' -o -path '*/miopen/*' \) -type f -name '*gfx*' "${keep[@]}" -delete
}

[ -z "$suite" ] || install_packages
[ -z "$GFX" ] || drop_other_targets
if command -v dpkg-query >/dev/null; then
    dpkg-query --show >>$list
elif command -v rpm >/dev/null; then
    rpm --query --all >>$list
fi
