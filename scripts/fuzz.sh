#!/usr/bin/env bash
# scripts/fuzz.sh [SECONDS [TARGET...]]: runs the targets that the fuzz preset has built, one after another.
# Corpora grow in build/fuzz/corpus. To repeat a finding, give its file to the target's program.
set -euo pipefail
cd "$(dirname "$0")/../build/fuzz"

seconds=${1:-10}
targets=("${@:2}")
if ((${#targets[@]} == 0)); then
  for program in tests/bin/fuzz_*; do targets+=("${program#*fuzz_}"); done
fi

export UBSAN_OPTIONS=print_stacktrace=1
status=0
for target in "${targets[@]}"; do
  mkdir -p "corpus/$target" findings
  "tests/bin/fuzz_$target" --write-seeds "corpus/$target"
  if "tests/bin/fuzz_$target" "corpus/$target" -max_total_time="$seconds" -timeout=25 \
    -artifact_prefix="$PWD/findings/$target-" >"$target.log" 2>&1; then
    echo "$target: $(grep DONE "$target.log")"
  else
    grep -v '^#[0-9]' "$target.log" | tail -n 60
    echo "$target: FAILED; the whole log is build/fuzz/$target.log"
    status=1
  fi
done
exit "$status"
