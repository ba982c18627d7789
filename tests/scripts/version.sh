#!/usr/bin/env bash
# version.sh VERSION: each file that CMake does not write has the project's version too.
set -euo pipefail
cd "$(dirname "$0")/../.."

has() { grep -qF -- "$2" "$1" || { echo "$1 lacks: $2" >&2 && exit 1; }; }
has docker/helm/hantei/Chart.yaml "version: $1"
has docker/helm/hantei/Chart.yaml "appVersion: $1"
has docker/helm/hantei/values.yaml "hantei-server:$1"
has docs/operations.md "hantei-server:$1"
has server/admin/openapi.yaml "version: $1"
has bindings/godot/addons/hantei/plugin.cfg "version=\"$1\""
