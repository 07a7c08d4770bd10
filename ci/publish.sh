#!/bin/bash
# Builds an image as `make image` does, and pushes its tags to REPOSITORY as REGISTRY_USER with REGISTRY_PASSWORD.
set -euo pipefail
cd "$(dirname "$0")/.."

if [[ ${REPOSITORY:-} != *[.:]*/* ]]; then
    echo 'REPOSITORY must begin with its registry, as registry.example.org/team/xlr does' >&2
    exit 2
fi
tags=$(docker/image.sh)
docker/engine.sh login --username "$REGISTRY_USER" --password-stdin "${REPOSITORY%%/*}" <<<"$REGISTRY_PASSWORD"
for tag in $tags; do docker/engine.sh push "$tag"; done
