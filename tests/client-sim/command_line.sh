#!/usr/bin/env bash
# hantei-sim as a script uses it: the report's fixed keys, and one line for each mistake.
set -euo pipefail
sim=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

"$sim" --virtual --players 2 --seconds 1 --report report.json >summary 2>errors
grep -q confirmed summary || fail "no summary"
[[ ! -s errors ]] || fail "a good run wrote to standard error"
for key in attacks lost duplicated clamped inexact grazes refused seen_hits seen_hits_confirmed false_hits \
  mispredicted shots_due shots_not_made fired_dead cheat_attacks cheat_hits verdict_hash target_speed_mps bandwidth \
  hidden_share reveals pop_ins frozen_share pose_error_mm launches launches_wrong tags_wrong; do
  grep -q "\"$key\":" report.json || fail "the report has no $key"
done

# refuses WORDS FLAG...: a non-zero exit, and one line that holds the words.
refuses() {
  local words=$1
  shift
  if "$sim" "$@" 2>errors; then fail "$* was accepted"; fi
  [[ $(wc -l <errors) == 1 && $(<errors) == *"$words"* ]] || fail "$*: $(<errors)"
}

echo "not what it should be" >junk
refuses '--playres' --playres 3
refuses 'whole number' --players -1
refuses 'from 0 to 100' --loss 101
refuses '"nan"' --rtt nan
refuses 'standalone' --mode peer
refuses 'rifle, shotgun' --weapon spoon
refuses 'hosted or standalone' --mode sidecar --no-rewind
refuses '--mode sidecar' --foreign
refuses 'dodge needs --npcs' --behaviour blink,dodge
refuses 'follows the live pose' --weapon claw
refuses 'needs a melee --weapon' --cheat spin --weapon rifle
refuses 'needs --behaviour dodge' --cheat fake-lag
refuses 'did you mean "vehicle"' --behaviour vehicles
refuses 'needs a host' --mode standalone --time-scale 2
refuses 'no port' --mode embedded --rebind 2
refuses 'everyone,distance,sight' --relevance near
refuses 'needs a host' --mode standalone --broadcast
refuses 'nothing is hidden' --broadcast --relevance sight
printf 'v 0 0 0\nv 9 0 0\nv 0 9 0\nf 1 2 3\n' >wall.obj
refuses 'wall.obj: has no floor' --level wall.obj
refuses '"rifle" has none' --cheat false-charge --weapon rifle
refuses '--npcs' --cut-owner 1
refuses '--key-file' --server 127.0.0.1:9
refuses 'missing/report.json' --report missing/report.json
for flag in --game --level --motion --trace --key-file; do
  refuses 'missing: ' "$flag" missing
  refuses 'junk: ' "$flag" junk
done
