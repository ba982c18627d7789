#!/usr/bin/env bash
# scripts/fuzz.sh [SECONDS [TARGET...]]: runs the targets that the fuzz preset has built, one on each core.
# Corpora grow in build/fuzz/corpus. To repeat a finding, give its file to the target's program.
set -euo pipefail
cd "$(dirname "$0")/../build/fuzz"

seconds=${1:-10}
targets=("${@:2}")
if ((${#targets[@]} == 0)); then
  for program in tests/bin/fuzz_*; do targets+=("${program#*fuzz_}"); done
fi

# fuzz SECONDS TARGET
fuzz() {
  mkdir -p "corpus/$2" findings
  if "tests/bin/fuzz_$2" --write-seeds "corpus/$2" && "tests/bin/fuzz_$2" "corpus/$2" -max_total_time="$1" \
    -timeout=25 -artifact_prefix="$PWD/findings/$2-" >"$2.log" 2>&1; then
    echo "$2: $(grep DONE "$2.log")"
  else
    grep -v '^#[0-9]' "$2.log" | tail -n 60
    echo "$2: FAILED; the whole log is build/fuzz/$2.log"
    return 1
  fi
}

export -f fuzz
export UBSAN_OPTIONS=print_stacktrace=1
printf '%s\n' "${targets[@]}" | xargs -n 1 -P "$(nproc)" bash -c 'fuzz "$@"' - "$seconds"
