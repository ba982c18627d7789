#!/usr/bin/env bash
# Bots that behave like players are never refused, in any deployment and at any ping, frame rate or time scale.
# Each match lasts SECONDS, by default 60: scripts/verify/behaviours.sh [SECONDS]
set -euo pipefail
cd "$(dirname "$0")/../.."
seconds=${1:-60}
# shellcheck source=scripts/verify/lib/match.sh
source scripts/verify/lib/match.sh
common_flags=(--players 12 --seconds "$seconds" --behaviour all)

# Lateness is the only refusal that a link may cause. Beyond the rewind cap a hit need not be confirmed.
vocabulary='
  def blamed: (.refused + .poses_refused) | del(.view_too_old, .pose_in_past);
  def fair: .seen_hits > 0 and blamed == {} and .shots_not_made == {} and .disconnects == 0
    and .lost + .duplicated + .mispredicted + .differs_wrong + .false_hits == 0;
  def confirmed: .seen_hits_confirmed >= 0.995 * .seen_hits;
  def figures: "\(.attacks) attacks, \(.seen_hits_confirmed) of \(.seen_hits) seen hits confirmed; " + (
    {lost, duplicated, mispredicted, false_hits, clamped, refused, poses_refused, shots_not_made, fired_dead}
    | with_entries(select(.value | . != 0 and . != {})) | tojson);'

# match NAME CHECK FLAG...
match() {
  run_match "$1" figures "fair and $2" "${@:3}"
}

# With this cap, RTT 300 is within it.
long_cap=$scratch/long-cap.toml
sed 's/^max_rewind_ms = 250/max_rewind_ms = 450/' games/arena/game.toml >"$long_cap"

seed=0
for mode in hosted sidecar embedded standalone; do
  for rtt in 15 80 150 300; do
    ((rtt < 200)) && check=confirmed || check=true
    for fps in 30 60 144; do
      match "$mode, RTT $rtt, $fps fps" "$check" --mode "$mode" --rtt "$rtt" --fps "$fps" --weapon all \
        --seed $((++seed))
    done
  done
  match "$mode, RTT 300, a cap of 450 ms" confirmed --mode "$mode" --rtt 300 --weapon all --game "$long_cap"
  match "$mode, jitter and loss" confirmed --mode "$mode" --rtt 60 --jitter 10 --loss 2
  if [[ $mode != standalone ]]; then
    for scale in 0.5 1.25; do
      match "$mode, time scale $scale" confirmed --mode "$mode" --rtt 80 --weapon all --time-scale "$scale"
    done
  fi
  if [[ $mode != embedded ]]; then
    match "$mode, ports change" 'confirmed and .rebinds > 0' --mode "$mode" --rtt 80 --rebind 5
  fi
  if [[ $mode == sidecar || $mode == embedded ]]; then
    for fps in 30 144; do
      match "$mode, foreign, $fps fps" confirmed --mode "$mode" --rtt 80 --fps "$fps" --weapon all --foreign
    done
  fi
done

finish
