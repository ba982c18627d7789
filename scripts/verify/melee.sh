#!/usr/bin/env bash
# The greatsword against its oracle, dodges against the claw, and the cheats that go with them.
# Each match lasts SECONDS, by default 60: scripts/verify/melee.sh [SECONDS]
set -euo pipefail
cd "$(dirname "$0")/../.."
seconds=${1:-60}
# shellcheck source=scripts/verify/lib/match.sh
source scripts/verify/lib/match.sh
common_flags=(--seconds "$seconds")

# shellcheck disable=SC2016 # jq expands these.
vocabulary='
  def sound: .refused + .poses_refused + .shots_not_made == {}
    and .lost + .duplicated + .mispredicted + .differs_wrong + .false_hits + .launches_wrong == 0;
  def confirms($share): sound and .seen_hits >= 0.1 * .attacks and .grazes <= 0.05 * .attacks
    and .seen_hits_confirmed >= $share * .seen_hits;
  def exact: confirms(1) and .undisturbed_inexact == 0;
  def fair: sound and .dodges > 0 and .dodges_lost == 0 and .late_dodges > 0 and .late_dodges_hit == .late_dodges;
  def faults: {grazes, interrupted, inexact, clamped, lost, duplicated, mispredicted, false_hits, refused}
    | with_entries(select(.value | . != 0 and . != {})) | tojson;
  def swings: "\(.attacks) attacks; confirmed \(.seen_hits_confirmed) of \(.seen_hits) seen hits; \(faults)";
  def dodges: "\(.claws) claws; lost \(.dodges_lost) of \(.dodges) dodges (\(.dodges_overtaken) overtaken); hit \(.late_dodges_hit) of"
    + " \(.late_dodges) late ones; forgave up to \(.dodge_forgiven_ms) ms";
  def cheats: "\(.cheat_hits) of \(.cheat_attacks) paid; \(.cheat_refused | tojson)";'

seed=0
swords=(--weapon greatsword --relevance everyone)
for mode in hosted sidecar embedded standalone; do
  for rtt in 10 80 150; do
    run_match "greatsword, $mode, RTT $rtt" swings exact "${swords[@]}" --mode "$mode" --rtt "$rtt" --seed $((++seed))
    # Five matches, so that one hit is well under 0.5 % of them.
    run_match "  with 5 % loss" swings 'confirms(0.995)' "${swords[@]}" --mode "$mode" --rtt "$rtt" --seed "$seed" \
      --loss 5 --matches 5
  done
  run_match "spin, $mode" cheats '.cheat_attacks > 0 and .cheat_hits == 0' --cheat spin --mode "$mode" --rtt 40
done
run_match "greatsword, foreign" swings exact --weapon greatsword --mode sidecar --foreign --rtt 80

claws=(--behaviour dodge --npcs 12 --weapon shotgun)
for mode in hosted sidecar embedded; do
  for rtt in 20 80 140 200; do
    run_match "dodge, $mode, RTT $rtt" dodges fair "${claws[@]}" --mode "$mode" --rtt "$rtt" --seed $((++seed))
  done
done
sed 's/^defence_ms = 300/defence_ms = 0/' games/arena/game.toml >"$scratch/no-defence.toml"
run_match "dodge, without defence_ms" dodges '.dodges_lost > 0' "${claws[@]}" --rtt 80 --game "$scratch/no-defence.toml"

# The cap is 300 ms, the true lag is 90 ms, and the judge rounds up twice to a tick.
# shellcheck disable=SC2016 # jq expands this.
run_match "fake-lag" '"forgave up to \(.cheat_dodge_ms) ms"' '.cheat_dodge_ms | . > 150 and . < 242' \
  "${claws[@]}" --players 1 --rtt 40 --cheat fake-lag

finish
