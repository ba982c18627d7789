#!/usr/bin/env bash
# How fast the liveness probe answers while the admin port is crowded.
set -euo pipefail
cd "$(dirname "$0")/../.."
scripts/npm.sh tests/system/service slow slow/probes.js
