#!/usr/bin/env bash
# Ten minutes of every fuzz target.
set -euo pipefail
exec "$(dirname "$0")/../../run" fuzz 600
