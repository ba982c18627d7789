#!/usr/bin/env bash
# ios.sh LIBRARY COMMAND...: the binding as it is compiled for iOS finds the library in the program, and not by name.
set -euo pipefail
if LD_LIBRARY_PATH=$(dirname "$1") "${@:2}" >/dev/null 2>&1; then
  echo "It loaded the library by name" >&2
  exit 1
fi
LD_PRELOAD=$1 "${@:2}"
