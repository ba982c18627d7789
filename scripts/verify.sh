#!/usr/bin/env bash
# scripts/verify.sh [--dry-run] [NAME...]: runs the checks named, or else every one in scripts/verify. It goes on past
# a failure, and ends with the result of each. With --dry-run it only refuses unknown names.
set -euo pipefail
cd "$(dirname "$0")/.."

is_dry_run=false
if [[ ${1:-} == --dry-run ]]; then
  is_dry_run=true
  shift
fi

known=()
for script in scripts/verify/*.sh; do known+=("$(basename "$script" .sh)"); done
for name in "$@"; do
  if ! printf '%s\n' "${known[@]}" | grep -xF -- "$name" >/dev/null; then
    echo "./run verify: there is no check '$name'. The checks are: ${known[*]}" >&2
    exit 2
  fi
done
! $is_dry_run || exit 0
(($# > 0)) || set -- "${known[@]}"

results=()
failures=0
for name in "$@"; do
  echo "== $name"
  began=$SECONDS
  result=passed
  # With no input, a check that asks a question fails, and does not hold up the rest.
  "scripts/verify/$name.sh" </dev/null || { result=FAILED && ((++failures)); }
  results+=("$(printf '%s  %-20s %5d s' "$result" "$name" $((SECONDS - began)))")
done
printf '%s\n' "== Results" "${results[@]}" "$(($# - failures)) passed, $failures failed"
((failures == 0))
