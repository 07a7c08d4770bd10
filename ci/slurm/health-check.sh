#!/bin/sh
# HealthCheckProgram=.../health-check.sh   It runs kernels only on a node without jobs, and never resumes one.
# shellcheck source=ci/slurm/settings.sh
. "${0%/*}/settings.sh"

case $(sinfo --noheader --Node --nodes "$node" --format %T | sed -n 1p) in
drain*) ;;
idle) check_node "$IDLE_LEVEL" ;;
*) check_node quick ;;
esac
exit 0
