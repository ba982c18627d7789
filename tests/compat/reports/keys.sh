# shellcheck shell=bash
# Has the programs write every kind of report, and lists the keys. It needs tests/compat/common.sh first.
# shellcheck disable=SC2154 # That sets `bin` and `root`.

# Between them, these runs write every key that depends on a flag.
write_simulator_reports() {
  local virtual=("$bin/hantei-sim" --virtual --players 4 --seconds 2)
  "${virtual[@]}" --cheat forged-origin --report sim-forged-origin.json
  "${virtual[@]}" --cheat fake-lag --behaviour dodge --npcs 2 --report sim-fake-lag.json
  "${virtual[@]}" --mode standalone --npcs 2 --cut-owner 1 --report sim-standalone.json
  "$bin/hantei-sim" --ramp --max-matches 1 --players 2 --seconds 1 --html ramp.html --report ramp.json
  jq '.steps[0] | del(.broke)' ramp.json >sim-real.json
}

write_reports() {
  local compat=$root/tests/compat
  write_simulator_reports
  # Thinner capsules change some verdicts, and only those have `recorded_contacts`. The replay then exits with 1.
  "$bin/hantei" bake "$(altered "$compat/0.1/source" rig.toml 's/radius_m = 0.3\b/radius_m = 0.2/')/game.toml" -o thin.hgame
  "$bin/hantei" replay "$compat/0.1/match.hrec" --game thin.hgame --report replay.json --jsonl attacks.jsonl \
    --csv attacks.csv 2>&1 || [[ -s replay.json ]]
  "$bin/hantei" rig fit "$compat/reports/hero.gltf" -o hero.toml --capsules 6 --box sword=Sword --report fit.json
  "$bin/hantei" rig check hero.toml --report check.json
} >/dev/null

# keys_of REPORT FILE...: the path of each key. A name that comes from the game or the match is written as *.
keys_of() {
  jq --raw-output --arg report "$1" '
    def is_by_name: IN("refused", "poses_refused", "cheat_refused", "shots_not_made", "endings", "host_tally");
    def is_by_part: IN("sets", "groups", "boxes", "parts", "clips");
    paths | map(strings)
    | if .[0] | is_by_name then .[:1] elif length > 1 and (.[0] | is_by_part) then .[1] = "*" else . end
    | select(.[0] != "steps" or length == 1 or .[1] == "broke")
    | $report + " " + join(".")' "${@:2}"
}

report_keys() {
  {
    keys_of sim sim*.json
    keys_of ramp ramp.json
    keys_of replay replay.json
    keys_of jsonl attacks.jsonl
    head -n 1 attacks.csv | tr , '\n' | awk '{ print "csv", NR, $0 }'
    keys_of "rig fit" fit.json
    keys_of "rig check" check.json
  } | sort -u
}
