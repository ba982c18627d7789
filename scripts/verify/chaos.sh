#!/usr/bin/env bash
# The whole system under random faults: 3,000 seeds, then one virtual match of 24 hours.
set -euo pipefail
cd "$(dirname "$0")/../.."
cmake --build --preset release --target test_chaos >/dev/null

HANTEI_CHAOS_SEEDS=${HANTEI_CHAOS_SEEDS:-3000} build/release/tests/bin/test_chaos '[seeds]'
HANTEI_CHAOS_HOURS=${HANTEI_CHAOS_HOURS:-24} build/release/tests/bin/test_chaos '[long]'
