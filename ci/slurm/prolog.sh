#!/bin/sh
# Prolog=.../prolog.sh   Other jobs may be running, so it only reads files. On a fault the job is queued again.
# shellcheck source=ci/slurm/settings.sh
. "${0%/*}/settings.sh"

check_node quick
