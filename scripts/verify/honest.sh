#!/usr/bin/env bash
# Honest players on bad links and machines are never refused as cheats. The traces need HANTEI_TEST_DATA.
set -euo pipefail
cd "$(dirname "$0")/../.."
failures=0

# Lateness is the only refusal that a link may cause. After an outage an owner's own pose can be what is late.
vocabulary='
  def blamed: (.refused + .poses_refused) | del(.view_too_old, .pose_in_past);
  def fair: .attacks >= 500 and (blamed | del(.no_pose)) == {} and .duplicated + .mispredicted == 0;
  def whole: .lost == 0 and blamed == {};
  def clamps: .clamped / .attacks;'

# match NAME CHECK FLAG...
match() {
  local flags=(--virtual --players 6 --seconds 60 "${@:3}") report result=ok
  report=$(build/release/bin/hantei-sim "${flags[@]}" --report -)
  jq -e "$vocabulary fair and $2" <<<"$report" >/dev/null || result=FAIL
  printf '%-4s %-36s %s\n' "$result" "$1" "$(jq -r "$vocabulary"'"\(.attacks) attacks, \(.lost) lost,"
    + " \((clamps * 10000 | round) / 100) % clamped; \(.refused + .poses_refused | tojson)"' <<<"$report")"
  [[ $result == ok ]] && return
  echo "     wanted fair and $2 from: hantei-sim ${flags[*]}"
  failures=$((failures + 1))
}

for mode in hosted sidecar standalone; do
  match "$mode, hitches and drift" 'whole and clamps < 0.01' --mode "$mode" --rtt 80 --hitch 200 --drift 500
  for rtt in 20 80 150; do
    match "$mode, RTT $rtt, all at once" whole --mode "$mode" --rtt "$rtt" --jitter 30 --loss 20 --burst 4 \
      --hitch 200 --drift 500
  done
  if [[ -z ${HANTEI_TEST_DATA:-} ]]; then
    echo "skip $mode, traces: HANTEI_TEST_DATA is not set"
    continue
  fi
  for trace in urban_n8_v0_run02 arterial_n78_v70_run01 w2s_n8_v30_run01; do
    match "$mode, ${trace%%_*}" 'whole and clamps < 0.01' --mode "$mode" --trace "$HANTEI_TEST_DATA/net/$trace.txt"
  done
  [[ $mode == standalone ]] && check='(.refused.no_pose // 0) < .attacks / 200' || check='blamed == {}'
  match "$mode, south (outages)" "$check" --mode "$mode" --trace "$HANTEI_TEST_DATA/net/south_n8_v10_05.txt"
done

((failures == 0)) || {
  echo "$failures matches failed" >&2
  exit 1
}
