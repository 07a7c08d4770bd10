#!/bin/bash
# Prints the path of a folder of real wheels for Debian's Python, which it first downloads into .cache/ with pip.
# Usage: fetch-wheels.sh JAX-VERSION N   for that JAX with its jax-rocmN plugin, and all that they need
#        fetch-wheels.sh REQUIREMENT
set -euo pipefail

wanted=("$1")
[ $# = 1 ] || wanted=("jax==$1" "jaxlib==$1" "jax-rocm$2-plugin==$1")
cache=$(cd "$(dirname "$0")/.." && pwd)/.cache/wheels/${1/==/-}

if [ ! -d "$cache" ]; then
    echo "Downloading ${wanted[*]} into $cache" >&2
    /usr/bin/python3 -m pip download -q --only-binary :all: --dest "$cache.partial" "${wanted[@]}" >&2
    mv "$cache.partial" "$cache"
fi
echo "$cache"
