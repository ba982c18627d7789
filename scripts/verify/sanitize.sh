#!/usr/bin/env bash
# The suites that CI runs only without the sanitizers: whole matches, rig fitting, and those on real data.
set -euo pipefail
exec "$(dirname "$0")/../../run" sanitize --tests-regex '^(sim_matches|rigfit)$|_data$'
