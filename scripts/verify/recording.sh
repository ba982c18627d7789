#!/usr/bin/env bash
# scripts/verify/recording.sh [FILE]: records a 64-player, 10-minute match with every weapon, into FILE if one
# is given, and holds its replay and the cost of recording to their thresholds. Times are CPU times.
set -euo pipefail
keep=${1:+$(realpath "$1")}
cd "$(dirname "$0")/../.."
PATH=$PWD/build/release/bin:$PATH
scratch=$(mktemp -d)
started=()
trap 'kill "${started[@]}" 2>/dev/null || true; rm -rf "$scratch"' EXIT
long=${keep:-$scratch/long.hrec}
match=(--players 64 --weapon all --rtt 80 --jitter 10 --loss 2)
failures=0

# check CONDITION WORDS: both are jq, over an object of figures on standard input.
check() {
  local figures result=ok
  figures=$(cat)
  jq -e "$1" <<<"$figures" >/dev/null || { result=FAIL; failures=$((failures + 1)); }
  printf '%-4s %s\n' "$result" "$(jq -r "def tenths: . * 10 | round / 10; \"$2\"" <<<"$figures")"
}

# measure FILE: the report of its replay, with the CPU time and the peak memory that it took.
measure() {
  command time -q -o "$scratch/usage" -f '{"user_s": %U, "system_s": %S, "rss_kb": %M}' \
    hantei replay "$1" --report "$scratch/replay.json" --csv "$scratch/verdicts.csv" >/dev/null || true
  jq -s 'add | .speed = .seconds / (.user_s + .system_s)' "$scratch/replay.json" "$scratch/usage"
}

hantei-sim --virtual "${match[@]}" --seconds 30 --record "$scratch/short.hrec" >/dev/null
hantei-sim --virtual "${match[@]}" --seconds 600 --record "$long" --report "$scratch/sim.json" >/dev/null
short_kb=$(measure "$scratch/short.hrec" | jq .rss_kb)
figures=$(measure "$long")
figures=$(jq --argjson short_kb "$short_kb" --argjson bytes "$(stat -c %s "$long")" \
  --argjson attacks "$(jq .attacks "$scratch/sim.json")" \
  --argjson weapons "$(tail -n +2 "$scratch/verdicts.csv" | grep '"hit"' | cut -d , -f 6 | sort -u | wc -l)" \
  '. + $ARGS.named' <<<"$figures")
check '.identical and .verdicts == .attacks and .weapons == 10 and (.cut_short | not)' \
  '\(.verdicts) verdicts of \(.attacks) attacks, \(.changed) changed; \(.weapons) weapons hit; \(.bytes / 1e6 | round) MB' \
  <<<"$figures"
check '.speed >= 50' 'replayed at \(.speed | round) times real time' <<<"$figures"
check '.rss_kb <= 1.1 * .short_kb' '\(.rss_kb / 1024 | tenths) MiB for 600 s, \(.short_kb / 1024 | tenths) MiB for 30 s' \
  <<<"$figures"

hantei view "$long" -o "$scratch/page.html" >/dev/null
stat -c '{"mb": %s}' "$scratch/page.html" | jq '.mb /= 1e6' >"$scratch/page.json"
check '.mb < 20' 'its page has \(.mb | tenths) MB' <"$scratch/page.json"

# The two servers run at once, so that whatever else the machine does falls on both alike.
hantei-sim "${match[@]}" --seconds 30 --report "$scratch/plain.json" >/dev/null &
started=($!)
hantei-sim "${match[@]}" --seconds 30 --report "$scratch/taped.json" --record "$scratch/real.hrec" >/dev/null
wait "${started[0]}"
started=()
figures=$(jq -s '{plain: .[0].server_cpu_s, taped: .[1].server_cpu_s} | .added = (.taped / .plain - 1) * 100' \
  "$scratch/plain.json" "$scratch/taped.json")
check '.added < 15' 'recording adds \(.added | tenths) % to the server: \(.taped) s against \(.plain) s' <<<"$figures"
figures=$(measure "$scratch/real.hrec")
check '.identical and .verdicts > 1000' 'its own recording: \(.verdicts) verdicts, \(.changed) changed, \(.gaps) gaps' \
  <<<"$figures"

((failures == 0))
