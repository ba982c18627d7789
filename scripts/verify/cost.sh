#!/usr/bin/env bash
# What today's server and library cost, over what release 0.1's do: the server's CPU, a burning crowd, and a
# recording's bytes. The two take turns, and each ratio is a median. It wants an idle machine with two cores.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh
need build bench

commit=$(awk '$1 == "0.1" { print $2 }' tests/compat/releases.txt)
source=$PWD/build/released/$commit
old=$source/build/release new=$PWD/build/release
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

if [[ ! -d $source ]]; then
  mkdir -p "$source"
  git archive "$commit" | tar -xm -C "$source"
fi
cp -ru tests/bench/released "$source/tests/bench/"
echo 'add_subdirectory(released)' >"$source/tests/bench/CMakeLists.txt"
(cd "$source" && cmake --preset release --log-level=WARNING -DHANTEI_BUILD_BENCH=ON -DHANTEI_BUILD_VIEWER=OFF \
  -DHANTEI_WERROR=OFF) >/dev/null
cmake --preset release --log-level=WARNING -DHANTEI_BUILD_BENCH=ON >/dev/null
for build in "$old" "$new"; do
  cmake --build "$build" --parallel "$(nproc)" --target hantei-trial hantei-crowd hantei-sim >/dev/null
done

# Each of these takes a build folder, and prints its cost as JSON.
hosted() { "$1/bin/hantei-trial" hosted 100; }
sidecar() { "$1/bin/hantei-trial" sidecar 200; }
crowd() { "$1/bin/hantei-crowd" "$1/share/hantei/arena.hgame"; }
recording() {
  rm -f "$scratch/match.hrec"
  "$1/bin/hantei-sim" --virtual --seconds 30 --rtt 80 --record "$scratch/match.hrec" --report "$scratch/report" >/dev/null
  jq --argjson bytes "$(stat -c %s "$scratch/match.hrec")" '{cost: $bytes, attacks, sound: (.lost == 0)}' "$scratch/report"
}

failed=()
# compare MEASURE ROUNDS MOST
compare() {
  local round
  for ((round = 0; round < $2; ++round)); do
    { "$1" "$old" && "$1" "$new"; } | jq --slurp '{ratio: (.[1].cost / .[0].cost), released: .[0], today: .[1]}'
  done | jq --slurp 'sort_by(.ratio)[length / 2 | floor]' >"$scratch/median"
  jq --raw-output --arg name "$1" --arg most "$3" \
    '"\($name): \(.ratio * 1000 | round / 1000)x, at most \($most) wanted; \(del(.ratio) | tojson)"' "$scratch/median"
  jq --exit-status ".ratio <= $3 and .released.sound and .today.sound" "$scratch/median" >/dev/null || failed+=("$1")
}

compare hosted 5 1
compare sidecar 5 0.7
compare crowd 3 0.1
compare recording 1 0.3333
if ((${#failed[@]} > 0)); then
  echo "Over its limit, or on a machine that was too busy: ${failed[*]}" >&2
  exit 1
fi
