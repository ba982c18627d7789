#!/usr/bin/env bash
# The metrics, the alert rules and the dashboard, against a real Prometheus.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh
need monitoring
promtool test rules docker/prometheus/alerts_test.yml
scripts/npm.sh tests/system/service slow slow/monitoring.js
