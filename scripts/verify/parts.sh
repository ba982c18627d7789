#!/usr/bin/env bash
# Bots shoot limbs and helmets off 40 zombies and break crates, with each weapon in every deployment.
# Each match lasts SECONDS, by default 60: scripts/verify/parts.sh [SECONDS]
set -euo pipefail
cd "$(dirname "$0")/../.."
seconds=${1:-60}
# shellcheck source=scripts/verify/lib/match.sh
source scripts/verify/lib/match.sh
common_flags=(--seconds "$seconds" --behaviour sever --npcs 40 --rtt 80)

# shellcheck disable=SC2016 # jq expands these.
vocabulary='
  def sound: .seen_hits > 0 and .parts_removed > 100 and .poses_refused == {}
    and .lost + .duplicated + .mispredicted + .differs_wrong + .false_hits == 0;
  def confirms($share): .seen_hits_confirmed >= $share * .seen_hits and .solid_hits_confirmed >= $share * .solid_hits;
  def figures: "\(.attacks) attacks; confirmed \(.seen_hits_confirmed) of \(.seen_hits) seen hits, and"
    + " \(.solid_hits_confirmed) of \(.solid_hits) on boxes and armour; " + (
    {parts_removed, props_broken, lost, duplicated, mispredicted, false_hits, clamped, refused, poses_refused}
    | with_entries(select(.value | . != 0 and . != {})) | tojson);'

# match NAME CHECK FLAG...
match() {
  run_match "$1" figures "sound and $2" "${@:3}"
}

damage_layer=$scratch/damage-layer.toml
sed 's/^enabled = false/enabled = true/' games/arena/game.toml >"$damage_layer"

for mode in hosted sidecar embedded standalone; do
  for weapon in rifle shotgun rocket grenade sword fire; do
    match "$mode, $weapon" 'confirms(1)' --mode "$mode" --weapon "$weapon"
  done
  match "$mode, damage layer" 'confirms(1) and .props_broken > 0' --mode "$mode" --weapon all --players 12 --game "$damage_layer"
  match "$mode, jitter and loss" 'confirms(0.99) and .props_broken > 0' --mode "$mode" --weapon all --players 12 --jitter 10 --loss 5
done

finish
