#!/bin/bash
# Prints the Debian mirror that this system's apt uses.
set -euo pipefail

# shellcheck disable=SC2016
apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p | grep . || {
    echo "apt knows no Debian mirror: run apt-get update, on Debian" >&2
    exit 1
}
