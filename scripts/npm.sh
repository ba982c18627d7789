#!/usr/bin/env bash
# scripts/npm.sh FOLDER SCRIPT [ARGUMENT...]: runs a script of the npm project in FOLDER, after installing Node if
# there is none, and the locked packages if they are missing or out of date.
set -euo pipefail
# shellcheck source=scripts/packages.sh
source "$(dirname "$0")/packages.sh"

has_node || need node
cd "$1"
[[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --prefer-offline --no-audit --no-fund --loglevel=error
exec npm run --silent "$2" -- "${@:3}"
