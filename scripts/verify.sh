#!/usr/bin/env bash
# Runs the checks named, or else every one in scripts/verify, and goes on past a failure.
set -euo pipefail
cd "$(dirname "$0")/.."

names=("$@")
if ((${#names[@]} == 0)); then
  for script in scripts/verify/*.sh; do names+=("$(basename "$script" .sh)"); done
fi

failed=()
for name in "${names[@]}"; do
  if [[ ! -f scripts/verify/$name.sh ]]; then
    echo "./run verify: there is no check '$name'; see scripts/verify" >&2
    exit 2
  fi
  echo "== $name"
  "scripts/verify/$name.sh" || failed+=("$name")
done
if ((${#failed[@]} > 0)); then
  echo "Failed: ${failed[*]}" >&2
  exit 1
fi
echo "All checks passed"
