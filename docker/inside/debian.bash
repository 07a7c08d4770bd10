# shellcheck shell=bash
# What the scripts that take ROCm from Debian's packages share. They run in an image, with ROW set.

field() { "$(dirname "${BASH_SOURCE[0]}")/../table.sh" get "$ROW" "$1"; }

suite=$(field suite)
export DEBIAN_FRONTEND=noninteractive

# The suite comes from the base's own mirror.
open_suite() {
    apt-get update -qq
    [ "$suite" = experimental ] || return 0
    # shellcheck disable=SC2016
    echo "deb $(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p) $suite main" >/etc/apt/sources.list.d/experimental.list
    apt-get update -qq
}

# unpack_headers FOLDER PACKAGE...: prints each package's name and version.
unpack_headers() (
    cd "$(mktemp -d)" || exit
    apt-get download -qq -o APT::Sandbox::User=root -t "$suite" "${@:2}" >&2
    for package in *.deb; do
        dpkg-deb --fsys-tarfile "$package" | tar -x -C "$1" ./usr/include
        dpkg-deb --show "$package"
    done
    rm -r "$PWD"
)
