#!/bin/bash
# Prints the path of a program that Debian 12 lacks: from PATH, or else from conda-forge, installed into .cache/.
# Usage: tool.sh PROGRAM [PACKAGE FILE]   where FILE is its path inside the package
set -euo pipefail

package=${2:-$1}
prefix=$(cd "$(dirname "$0")/.." && pwd)/.cache/conda/${package%%=*}
program=$prefix/${3:-bin/$1}

! command -v "$1" || exit 0
if [ ! -e "$program" ]; then
    if ! command -v micromamba >/dev/null; then
        echo "$1 is missing: install it, or install micromamba, which then fetches it from conda-forge" >&2
        exit 1
    fi
    echo "Installing $package with micromamba into $prefix" >&2
    micromamba create -qy -p "$prefix" --override-channels -c conda-forge "$package" >&2
fi
echo "$program"
