#!/usr/bin/env bash
# Full-length matches, each held to its thresholds. With --virtual, only those that need no real time.
# The matches on captured motion and a measured network need HANTEI_TEST_DATA.
set -euo pipefail
cd "$(dirname "$0")/../.."
sim=build/release/bin/hantei-sim
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
failures=0

# What the checks are written in.
vocabulary='
  def confirmed: .seen_hits_confirmed / .seen_hits;
  def sound: .attacks >= 5000 and .lost + .duplicated + .mispredicted + .differs_wrong + .false_hits == 0;
  def can_fail: .attacks >= 5000 and .seen_hits >= 0.3 * .attacks and .seen_hits <= 0.7 * .attacks
                and .grazes < 0.02 * .attacks and .target_speed_mps >= 4;
  def percent: (. * 10000 | floor) / 100;
  def figures: "\(.attacks) attacks, \(.seen_hits / .attacks | percent) % seen as hits,"
               + " \(confirmed | percent) % confirmed; " + (
    {lost, duplicated, mispredicted, false_hits, clamped, inexact, grazes, refused, handover_ms}
    | with_entries(select(.value | . != 0 and . != {} and . != null)) | tojson);'

note() {
  printf '%-4s %-30s %s\n' "$@"
  [[ $1 != FAIL ]] || failures=$((failures + 1))
}

# match NAME CHECK FLAG...
match() {
  local name=$1 check=$2 report="$scratch/$1.json" result=ok
  shift 2
  if ! "$sim" "$@" --report "$report" >/dev/null; then
    note FAIL "$name" "hantei-sim $*"
    return
  fi
  jq -e "$vocabulary $check" "$report" >/dev/null || result=FAIL
  note "$result" "$name" "$(jq -r "$vocabulary figures" "$report")"
  [[ $result == ok ]] || echo "     wanted $check from: hantei-sim $*"
}

slow_game=$scratch/30hz.toml
sed -e 's/^tick_hz = 64/tick_hz = 30/' -e 's/^interpolation_ms = 50/interpolation_ms = 100/' \
  -e 's/^max_rewind_ms = 250/max_rewind_ms = 350/' games/arena/game.toml >"$slow_game"

# Long enough for 10 players to make 5,000 attacks.
declare -A seconds=([rifle]=70 [shotgun]=450 [rocket]=450 [grenade]=560 [sword]=500 [fire]=600)
weapons=(rifle shotgun rocket grenade sword fire)
rifle=(--seconds "${seconds[rifle]}")
lossy=(--rtt 80 --jitter 10 --loss 5)

# with_data NAME FLAG...
with_data() {
  if [[ -z ${HANTEI_TEST_DATA:-} ]]; then
    note skip "$1" "HANTEI_TEST_DATA is not set"
    return
  fi
  match "$1" 'sound and confirmed >= 0.995' "${rifle[@]}" "${@:2}" \
    --motion "$HANTEI_TEST_DATA/mocap/02_07.bvh" --trace "$HANTEI_TEST_DATA/net/urban_n8_v0_run02.txt"
}

for rtt in 20 50 80 110 150; do
  match "rtt $rtt" 'sound and can_fail and confirmed == 1' --virtual "${rifle[@]}" --rtt "$rtt"
  match "rtt $rtt, 30 Hz" 'sound and can_fail and confirmed == 1' --virtual "${rifle[@]}" --rtt "$rtt" \
    --game "$slow_game"
done
match "jitter and loss" 'sound and can_fail and confirmed >= 0.995' --virtual "${rifle[@]}" "${lossy[@]}"
match "no rewinding" 'can_fail and confirmed < 0.5' --virtual "${rifle[@]}" --rtt 80 --no-rewind
with_data "capture and trace" --virtual

# No client can know whom other fires keep out of its own, so only fires that stack freely are all exact.
free_stacks=$scratch/free-stacks.toml
sed 's/^spreads = true/&\nmax_stacks = 0/' games/arena/game.toml >"$free_stacks"
for weapon in "${weapons[@]}"; do
  match "$weapon" 'sound and .inexact <= .interrupted and confirmed == 1' --virtual --rtt 80 --weapon "$weapon" \
    --seconds "${seconds[$weapon]}" --game "$free_stacks" --relevance everyone
done
match "fire, with max_stacks" 'sound and confirmed == 1' --virtual --rtt 80 --weapon fire --seconds "${seconds[fire]}"

for mode in hosted sidecar embedded standalone; do
  for weapon in "${weapons[@]}"; do
    match "$mode, $weapon" 'sound and confirmed >= 0.99' --virtual --rtt 60 --jitter 10 --loss 5 \
      --mode "$mode" --weapon "$weapon" --seconds "${seconds[$weapon]}"
  done
done

match "embedded, clean link" 'sound' --virtual "${rifle[@]}" --rtt 60 --mode embedded
match "sidecar, the same hash" "sound and .verdict_hash == $(jq .verdict_hash "$scratch/embedded, clean link.json")" \
  --virtual "${rifle[@]}" --rtt 60 --mode sidecar
match "foreign clients" 'sound and confirmed >= 0.99' --virtual "${rifle[@]}" --rtt 60 --jitter 10 \
  --mode sidecar --foreign --game "$slow_game"
match "owner cut off" 'sound and .handover_ms != null and .handover_ms < 2000' --virtual --seconds 400 --rtt 60 \
  --mode standalone --players 4 --npcs 60 --weapon sword --cut-owner 200

if [[ ${1:-} != --virtual ]]; then
  match "UDP, jitter and loss" 'sound and can_fail and confirmed >= 0.995' "${rifle[@]}" "${lossy[@]}"
  with_data "UDP, capture and trace"
fi

((failures == 0)) || {
  echo "$failures matches failed" >&2
  exit 1
}
