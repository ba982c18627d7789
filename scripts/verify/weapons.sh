#!/usr/bin/env bash
# The sniper, the frag and the bow against their oracles, in every deployment, at RTT 80.
# Each match lasts SECONDS, by default 60: scripts/verify/weapons.sh [SECONDS]
set -euo pipefail
cd "$(dirname "$0")/../.."
seconds=${1:-60}
failures=0

# shellcheck disable=SC2016 # jq expands these.
vocabulary='
  def sound: .seen_hits >= 0.1 * .attacks and .grazes <= 0.05 * .attacks and .launches > 0
    and .refused + .poses_refused + .shots_not_made == {}
    and .lost + .duplicated + .mispredicted + .differs_wrong + .false_hits + .launches_wrong + .tags_wrong == 0
    and {sniper: .piercings, frag: ([.bounces, .rests, .charges] | min), bow: .charges}[.weapon] > 0;
  def confirms($share): .seen_hits_confirmed >= $share * .seen_hits and .solid_hits_confirmed >= $share * .solid_hits;
  def exact: confirms(1) and .inexact + .clamped == 0 and .launches + .fired_dead == .attacks;
  def figures: "\(.attacks) attacks; confirmed \(.seen_hits_confirmed) of \(.seen_hits) seen hits; " + (
    {grazes, fired_dead, inexact, clamped, lost, duplicated, mispredicted, false_hits, launches_wrong, tags_wrong, refused}
    | with_entries(select(.value | . != 0 and . != {})) | tojson);'

# match NAME CHECK FLAG...
match() {
  local flags=(--virtual --seconds "$seconds" --rtt 80 "${@:3}") report result=ok
  report=$(build/release/bin/hantei-sim "${flags[@]}" --report -)
  jq -e "$vocabulary sound and $2" <<<"$report" >/dev/null || result=FAIL
  printf '%-4s %-32s %s\n' "$result" "$1" "$(jq -r "$vocabulary figures" <<<"$report")"
  [[ $result == ok ]] && return
  echo "     wanted sound and $2 from: hantei-sim ${flags[*]}"
  failures=$((failures + 1))
}

for weapon in sniper frag bow; do
  seed=0
  for mode in hosted sidecar embedded standalone; do
    own=(--weapon "$weapon" --mode "$mode" --seed $((++seed)))
    match "$weapon, $mode" exact "${own[@]}" --relevance everyone
    if [[ $mode == sidecar || $mode == embedded ]]; then
      match "$weapon, $mode, foreign" exact "${own[@]}" --foreign
    fi
    match "$weapon, $mode, 5 % loss" 'confirms(0.99)' "${own[@]}" --relevance everyone --jitter 10 --loss 5
    match "$weapon, $mode, sight" 'confirms(1)' "${own[@]}" --relevance sight
  done
done

((failures == 0)) || {
  echo "$failures matches failed" >&2
  exit 1
}
