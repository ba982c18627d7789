#!/usr/bin/env bash
# A loaded server with two shards, and the simulator with two threads, under ThreadSanitizer.
set -euo pipefail
cd "$(dirname "$0")/../.."
cmake --preset threads --log-level=WARNING >/dev/null
cmake --build --preset threads --parallel "$(nproc)"
# This sanitizer cannot start under the wider address randomisation of newer kernels.
HANTEI_BIN=$PWD/build/threads/bin setarch --addr-no-randomize scripts/npm.sh tests/system/service slow slow/threads.js
