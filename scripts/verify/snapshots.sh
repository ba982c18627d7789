#!/usr/bin/env bash
# What snapshots cost, how exact they keep predictions, and what they hide, at RTT 80 with 10 ms of jitter.
# The captures, the characters and the levels need HANTEI_TEST_DATA.
#
#   scripts/verify/snapshots.sh [bytes] [exact] [lossy] [sight]
set -euo pipefail
cd "$(dirname "$0")/../.."
data=${HANTEI_TEST_DATA:-}
# shellcheck source=scripts/verify/lib/match.sh
source scripts/verify/lib/match.sh
common_flags=(--rtt 80 --jitter 10)
modes=(hosted sidecar embedded standalone)

# shellcheck disable=SC2016 # jq expands these.
vocabulary='
  def sound: .seen_hits > 0 and .lost + .duplicated + .mispredicted + .differs_wrong + .false_hits == 0
    and (.pose_error_mm // 0) <= 10;
  def confirms($share): .seen_hits_confirmed >= $share * .seen_hits;
  def down: .bandwidth.player.down_bytes_per_s / 1000;
  def upstream: .bandwidth.host_server.up_bytes_per_s / 1000;
  def hides($share): .hidden_share >= $share and .reveals >= 2000 and .pop_ins <= .reveals / 1000
    and .target_speed_mps >= 4.5;
  def percent: (. * 10000 | round) / 100;
  def bytes: "\(down) kB/s to a player, \(upstream) to the server; ends within \(.pose_error_mm) mm";
  def exactness: "\(.attacks) attacks, \(.inexact / .attacks | percent) % inexact,"
    + " \(.clamped / .attacks | percent) % clamped, \(.mispredicted) mispredicted";
  def sight: "\(.hidden_share | percent) % hidden of \(.occluded_share | percent) % out of sight,"
    + " \(.pop_ins) pop-ins in \(.reveals) reveals,"
    + " \(.late_after_jumps) late after jumps, \(.frozen_share | percent) % frozen;"
    + " \(.seen_hits_confirmed) of \(.seen_hits) seen hits confirmed; \(down) kB/s";'

has_data() {
  [[ -n $data ]] || echo "skip $1: HANTEI_TEST_DATA is not set"
  [[ -n $data ]]
}

# costs NAME FLAG...: the host of version 0.1 sent the server 231 kB/s at 10 players, and 1,414 at 64.
costs() {
  local flags=(--relevance everyone --loss 1 "${@:2}")
  run_match "$1, 10" bytes 'sound and down <= 30 and upstream <= 231 / 3' "${flags[@]}" --seconds 60
  run_match "$1, 64" bytes 'sound and down <= 120 and upstream <= 1414 / 3' "${flags[@]}" --seconds 15 --players 64
}

# character NAME MODEL: the built-in game, with a rig fitted to the model as its first.
character() {
  build/release/bin/hantei rig fit "$data/models/$2" -o "$scratch/$1.toml" >/dev/null
  sed "0,/^\[\[rigs\]\]/s||[[rigs]]\nfile = \"$1.toml\"\nname = \"$1\"\n\n&|" games/arena/game.toml >"$scratch/$1-game.toml"
  costs "$1" --game "$scratch/$1-game.toml" --motion "$scratch/$1.toml"
}

bytes() {
  local capture mode
  costs "built-in motion"
  # As a sidecar, 0.1 sent 285 kB/s.
  for mode in sidecar embedded standalone; do
    run_match "$mode, 10" bytes 'sound and down <= 30 and upstream <= 285 / 3' --relevance everyone --loss 1 --seconds 30 --mode "$mode"
  done
  has_data "captures and characters" || return 0
  for capture in "$data"/mocap/*.bvh; do costs "$(basename "$capture")" --motion "$capture"; done
  character mannequin AnimationLibrary_Godot_Standard.gltf
  character knight Knight.glb
}

exact() {
  local mode weapon
  # No client can know whom other fires keep out of its own, so only fires that stack freely are all exact.
  sed 's/^spreads = true/&\nmax_stacks = 0/' games/arena/game.toml >"$scratch/free-stacks.toml"
  for mode in "${modes[@]}"; do
    for weapon in rifle shotgun rocket grenade sword fire; do
      run_match "$mode, $weapon" exactness 'sound and .inexact <= .interrupted and confirms(1)' --relevance everyone --seconds 60 \
        --mode "$mode" --weapon "$weapon" --game "$scratch/free-stacks.toml" "${motion[@]}"
    done
  done
}

lossy() {
  local mode
  for mode in "${modes[@]}"; do
    run_match "$mode, rockets, 5 % loss" exactness 'sound and .inexact < 0.15 * .attacks and .clamped < 0.01 * .attacks' \
      --relevance everyone --seconds 120 --loss 5 --mode "$mode" --weapon rocket "${motion[@]}"
  done
}

sight() {
  has_data sight || return 0
  local flags=(--players 32 --seconds 90 "${motion[@]}") dungeon=(--level "$data/levels/dungeon.obj") mode
  for mode in "${modes[@]}"; do
    run_match "dungeon, $mode" sight 'sound and hides(0.6) and confirms(0.999)' "${flags[@]}" "${dungeon[@]}" \
      --relevance sight --mode "$mode"
  done
  run_match nav_test sight 'sound and hides(0.1) and confirms(0.999)' "${flags[@]}" --relevance sight \
    --level "$data/levels/nav_test.obj"
  # The measure can fail: this rule withholds enemies that are in plain sight.
  sed 's/^\[snapshots\]/&\ndistance_m = 10/' games/arena/game.toml >"$scratch/near.toml"
  run_match "dungeon, within 10 m" sight '.pop_ins > .reveals / 10' "${flags[@]}" "${dungeon[@]}" --relevance distance \
    --game "$scratch/near.toml"
}

motion=()
[[ -z $data ]] || motion=(--motion "$data/mocap/09_01.bvh")
(($# > 0)) || set -- bytes exact lossy sight
for check; do "$check"; done

finish
