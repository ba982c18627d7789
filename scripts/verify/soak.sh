#!/usr/bin/env bash
# A real server's memory and descriptors over ten minutes.
set -euo pipefail
cd "$(dirname "$0")/../.."
scripts/npm.sh tests/system/service slow slow/soak.js
