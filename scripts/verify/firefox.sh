#!/usr/bin/env bash
# The viewer's page in Debian's Firefox.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh

need firefox
xvfb-run --auto-servernum scripts/npm.sh tools/viewer test:firefox
