#!/usr/bin/env bash
# Every cheat of hantei-sim, in every deployment that it applies to, on a loss-free link at RTT 40 unless it says otherwise.
set -euo pipefail
cd "$(dirname "$0")/../.."
failures=0

# The honest players must be none the worse, and a host must have counted the same reasons against player 1.
# shellcheck disable=SC2016 # jq expands these.
vocabulary='
  def sound: .cheat_attacks >= 50 and .attacks > 0 and .lost + .duplicated + .mispredicted + .false_hits == 0;
  def stopped_as($reason): .cheat_hits == 0 and .cheat_refused[$reason] >= 0.98 * .cheat_attacks
    and (.mode == "standalone" or .host_tally["1"][$reason] >= .cheat_refused[$reason]);
  def gains($least; $most): .cheat_backtrack_ms.max >= $least and .cheat_backtrack_ms.max <= $most
    and .cheat_burst <= 1 + 550 / 100;'

# cheat NAME MODE CHECK FLAG...
cheat() {
  # A host that is further from the server adds its one-way delay to what is gained.
  local flags=(--virtual --players 4 --seconds 30 --rtt 40 --host-rtt 0 --cheat "$1" --mode "$2" "${@:4}") report result=ok
  report=$(build/release/bin/hantei-sim "${flags[@]}" --report -)
  jq -e "$vocabulary sound and $3" <<<"$report" >/dev/null || result=FAIL
  printf '%-4s %-14s %-10s %s\n' "$result" "$1" "$2" "${*:4} $(jq -r '"\(.cheat_hits) of \(.cheat_attacks) paid;"
    + " backtrack \(.cheat_backtrack_ms.p50) ms, at most \(.cheat_backtrack_ms.max); burst \(.cheat_burst);"
    + (if .cheat_origin_m then " origin \(.cheat_origin_m) m;" else "" end) + " \(.cheat_refused | tojson)"' <<<"$report")"
  [[ $result == ok ]] && return
  echo "     wanted $3 from: hantei-sim ${flags[*]}"
  failures=$((failures + 1))
}

cheat shrink standalone 'stopped_as("pose_bone_length")'
cheat speed standalone 'stopped_as("pose_speed")'
for mode in hosted sidecar standalone; do
  cheat backtrack "$mode" 'stopped_as("view_below_floor")'
  cheat rapid-fire "$mode" 'stopped_as("cooldown")'
  # The furthest origin that it finds is the tolerance, whatever its round trip.
  for rtt in 15 40 150 300; do
    cheat forged-origin "$mode" 'stopped_as("origin_too_far") and (.cheat_origin_m - 0.49 | fabs) <= 0.02' --rtt "$rtt"
  done
  cheat wall "$mode" 'stopped_as("wall")'
  cheat out-of-bounds "$mode" 'stopped_as("out_of_bounds")'
  cheat out-of-bounds "$mode" 'stopped_as("out_of_bounds")' --weapon frag --seconds 70
  cheat false-charge "$mode" 'stopped_as("charge_not_held")'
  # The lower bounds show that each cheater takes what is there to take. 0.01 ms is the clocks' rounding.
  for subtle in silence fake-loss overrides; do cheat "$subtle" "$mode" 'gains(50; 60.01)'; done
  cheat bank-time "$mode" 'gains(50; 60.01) and .cheat_burst >= 6'
  # The cap, less the 90 ms that an honest shot is rewound on this link.
  cheat delay-pings "$mode" 'gains(150; 160.01)'
done

((failures == 0)) || {
  echo "$failures cheats failed their check" >&2
  exit 1
}
