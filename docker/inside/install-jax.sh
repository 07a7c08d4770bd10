#!/bin/bash
# Installs JAX=VERSION:N into /opt/jax, if rocm-doctor finds that its wheels fit each other and this ROCm.
set -euo pipefail

[ "$FLAVOUR" = jax ] || exit 0
[ ! -s /run/secrets/certificates ] || export PIP_CERT=/run/secrets/certificates
if ! python3 -c 'import ensurepip' 2>/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends python3-venv >/dev/null
    apt-get clean
    rm -rf /var/lib/apt/lists/*
fi
python3 -m venv /opt/jax
export VIRTUAL_ENV=/opt/jax PIP_NO_CACHE_DIR=1

wanted=()
for project in jax jaxlib "jax-rocm${JAX#*:}"-{plugin,pjrt}; do wanted+=("$project==${JAX%:*}"); done
wheels=$(mktemp -d)
/opt/jax/bin/pip download -q --only-binary :all: --dest "$wheels" "${wanted[@]}"
rocm=$({ rocm-doctor --no-gpu --level quick --json || true; } | python3 -c 'import json, sys; print(json.load(sys.stdin)["rocm"]["path"])')
rocm-doctor wheels "$wheels" "${wanted[@]}" --rocm "$rocm" --verbose
/opt/jax/bin/pip install -q --no-index --find-links "$wheels" "${wanted[@]}"
/opt/jax/bin/pip freeze | sed 's/==/\t/; s/$/ (wheel)/' >>/usr/local/share/xlr/packages.txt
rm -r "$wheels"
