#!/usr/bin/env bash
# Large matches lose nothing: behind a lossy host link on a virtual network, and as a burning crowd on a real
# server on loopback, where they must not slow a quiet match. A server that runs out of memory goes on.
#
#   scripts/verify/crowd.sh [lossy-host] [burning] [memory]
set -euo pipefail
cd "$(dirname "$0")/../.."
bin=build/release/bin
game=build/release/share/hantei/arena.hgame
# shellcheck source=tests/system/e2e/common.sh
source tests/system/e2e/common.sh
# shellcheck source=scripts/packages.sh
source scripts/packages.sh
need verify

# holds REPORT CONDITION COMPLAINT
holds() { jq -e "$2" "$scratch/$1.json" >/dev/null || fail "$3"; }
# play REPORT SCENE PLAYERS MATCHES FIRST_MATCH SECONDS
play() {
  build/release/tests/bin/play_load "${address##*:}" "$scratch/key" "$game" "${@:2}" >"$scratch/$1.json"
}
serve() { start_server --listen 127.0.0.1:0 --threads 1 --key-file "$scratch/key" --game "$game"; }

lossy-host() {
  local run mode players rtt loss
  for run in "hosted 64 40 0.5" "hosted 48 60 1" "hosted 10 80 1" "hosted 80 10 2" "hosted 80 80 0.5" \
    "hosted 80 80 2" "sidecar 64 40 0.5" "sidecar 80 80 2"; do
    read -r mode players rtt loss <<<"$run"
    "$bin/hantei-sim" --virtual --mode "$mode" --players "$players" --seconds 8 --rtt 60 --host-rtt "$rtt" \
      --host-loss "$loss" --report "$scratch/sim.json" >/dev/null
    echo -n "$mode, $players players, host RTT $rtt ms, loss $loss %: "
    jq -c '{seen_hits, seen_hits_confirmed, refused, clamped, lost}' "$scratch/sim.json"
    holds sim '.seen_hits > 0 and .seen_hits_confirmed >= 0.99 * .seen_hits' "under 99 % of seen hits were confirmed"
    holds sim '.lost == 0 and (.refused.fire_in_future // 0) == 0' "an attack was lost, or refused as fire_in_future"
  done
}

burning() {
  local crowds_pid
  serve
  play alone skirmish 10 1 1 8
  play crowds crowd 64 3 10 12 &
  crowds_pid=$!
  sleep 3 # The fires build up.
  play beside skirmish 10 1 2 8
  wait "$crowds_pid" || fail "the crowds did not finish"
  stop_server
  for report in alone crowds beside; do echo "$report: $(cat "$scratch/$report.json")"; done

  for report in alone crowds beside; do
    holds $report '.endings == {}' "$report: a peer was dropped"
    holds $report '.attacks > 0 and .verdicts == .attacks' "$report: an attack got no verdict"
  done
  holds crowds '.contacts > 10 * .attacks' "the crowds did not burn"
  holds crowds '.shot_longest_ms < 500 and .hazard_longest_ms < 500' "a verdict took over 0.5 s"
  holds beside ".shot_median_ms <= 3 * $(jq .shot_median_ms "$scratch/alone.json")" \
    "the quiet match's median latency is over 3 times its usual"
}

memory() (
  ulimit -S -v 1000000
  serve
  ulimit -S -v "$(ulimit -H -v)"
  trap 'kill -KILL "$server_pid" 2>/dev/null || true' EXIT
  play many skirmish 2 100 1 4
  stop_server
  echo "100 matches in 1 GB of address space: $(cat "$scratch/many.json")"
  holds many '.endings | keys == ["out_of_memory"]' "the newcomers were not refused by name"
  holds many '.attacks > 0 and .verdicts == .attacks' "the matches that had begun did not go on"
  grep -q out_of_memory "$scratch/server.log" || fail "the log does not name the refusals"
)

cmake --build --preset release --target play_load >/dev/null
"$bin/hantei" key >"$scratch/key"
(($# > 0)) || set -- lossy-host burning memory
for check; do "$check"; done
