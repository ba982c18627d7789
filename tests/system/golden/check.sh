#!/usr/bin/env bash
# check.sh PROGRAM GAME VERDICTS_PER_KIND [FLAG]: the golden match gives the hash that hashes.txt stores.
set -euo pipefail
hashes=$(dirname "$0")/hashes.txt
hash=$("$@")
if ! grep -qx "$3 $hash" "$hashes"; then
  echo "The verdicts or the snapshots have changed. If that is meant, the line for $hashes is now: $3 $hash" >&2
  exit 1
fi
