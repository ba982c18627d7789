#!/usr/bin/env bash
# The compose file and the Helm chart.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh
if ! command -v helm >/dev/null || ! command -v docker-compose >/dev/null; then
  from_conda_forge build/manifests kubernetes-helm docker-compose
  PATH=$PWD/build/manifests/bin:$PATH
fi
scripts/npm.sh tests/system/service slow slow/manifests.js
