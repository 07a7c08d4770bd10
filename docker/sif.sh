#!/bin/bash
# Builds an image as image.sh does, makes an Apptainer file of it, and prints its path. Usage: sif.sh FOLDER
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
apptainer=$(command -v singularity || "$here/../ci/tool.sh" apptainer)
tag=$("$here/image.sh" | sed -n 1p)
mkdir -p "$1"
sif=$(realpath "$1")/xlr-${tag##*:}.sif
scratch=$(mktemp -d "$sif.XXXXXX")
trap 'rm -rf "$scratch"' EXIT

"$here/engine.sh" save -o "$scratch/image.tar" "$tag" >&2
cd "$scratch"
PATH=$PATH:$(dirname "$apptainer") "$apptainer" build --disable-cache --tmpdir "$scratch" new.sif "$here/xlr.def" >&2
mv new.sif "$sif"
echo "$sif"
