#!/bin/bash
# Prints the path of the shared library in a package of another Debian suite, which it first downloads into .cache/.
# It installs nothing, uses the machine's own Debian mirror, and checks signatures.
# Usage: fetch-library.sh SUITE PACKAGE
set -euo pipefail

suite=$1
package=$2
cache=$(cd "$(dirname "$0")/.." && pwd)/.cache/stacks/$suite-$package

if [ ! -d "$cache/files" ]; then
    mirror=$("$(dirname "$0")/mirror.sh")
    echo "Downloading $package from Debian $suite into $cache" >&2
    rm -rf "$cache"
    mkdir -p "$cache"/{lists/partial,unpacked}
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main" >"$cache/sources.list"
    # A mirror that is a dated copy has lists that have expired.
    apt=(apt-get -qq -o Dir::Etc::SourceList="$cache/sources.list" -o Dir::Etc::SourceParts=- -o Dir::State::Lists="$cache/lists"
        -o Dir::State::status=/dev/null -o Dir::Cache="$cache" -o Acquire::Check-Valid-Until=false -o APT::Sandbox::User=root)
    "${apt[@]}" update >&2
    (cd "$cache" && "${apt[@]}" download "$package" >&2)
    dpkg-deb --fsys-tarfile "$cache"/*.deb | tar -x -C "$cache/unpacked" --wildcards --no-wildcards-match-slash './usr/lib/*/lib*.so.*'
    rm -r "$cache"/*.deb "$cache/lists"
    mv "$cache/unpacked" "$cache/files"
fi
find "$cache/files" -type f -name 'lib*.so.*'
