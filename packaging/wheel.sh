#!/bin/bash
# Packs DIST/rocm-doctor as a wheel in DIST, and prints its path. Usage: wheel.sh DIST VERSION
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
name=rocm_doctor-$2
tag=py3-none-manylinux_2_28_$(uname -m)
tree=$(mktemp -d)
trap 'rm -rf "$tree"' EXIT

install -D "$1/rocm-doctor" -t "$tree/$name.data/scripts"
install -Dm644 "$root/LICENSE" "$1/NOTICES" -t "$tree/$name.dist-info"
printf '%s\n' 'Wheel-Version: 1.0' 'Generator: rocm-doctor' 'Root-Is-Purelib: false' "Tag: $tag" >"$tree/$name.dist-info/WHEEL"
cat - "$root/README.md" >"$tree/$name.dist-info/METADATA" <<END
Metadata-Version: 2.1
Name: rocm-doctor
Version: $2
Summary: Says whether an AMD GPU, ROCm and JAX work, why not, and how to fix it
License: Apache-2.0
Description-Content-Type: text/markdown

END
/usr/bin/python3 -m wheel pack "$tree" --dest-dir "$1" >/dev/null
echo "$1/$name-$tag.whl"
