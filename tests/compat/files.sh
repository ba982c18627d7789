#!/usr/bin/env bash
# The release's game and rig files, baked game and recording open whole. The recording shows the verdicts that were
# given, and only a judge of another version may rule otherwise. The release refuses a baked game that has new fields.
# shellcheck source=tests/compat/common.sh
source "$(dirname "$0")/common.sh"

# replays NAME [FLAG...]: writes NAME.jsonl, with every verdict and tick that the release found in its recording.
replays() {
  rm -f report.json
  "$bin/hantei" replay "$release/match.hrec" --report report.json --jsonl "$1.jsonl" "${@:2}" >said 2>&1 ||
    grep -q "recorded by judge version" said || { cat said && return 1; }
  jq --exit-status --slurpfile stored "$release/replay.json" \
    'contains($stored[0] | {verdicts, ticks}) and .gaps == 0 and .cut_short == false' report.json
}

# contents BAKED_GAME: all but the level's tree, which a later release may build better.
contents() {
  tail -c +49 "$1" >payload
  reading "$release/schema/game.fbs" payload | jq 'del(.level.tree) | walk(if type == "array" then map(tojson) | sort else . end)'
}

bakes_alike() {
  "$bin/hantei" bake "$1/game.toml" -o again.hgame && replays again --game again.hgame &&
    cmp stored.jsonl again.jsonl && diff stored <(contents again.hgame)
}

format_of() {
  od --endian=little --address-radix=n --format=u4 --skip-bytes=8 --read-bytes=4 "$1"
}

# is_told_apart BAKED_GAME: the release ignores fields that it does not know, so only a higher version stops it.
is_told_apart() {
  cmp -s <(grep -v '//' "$release/schema/game.fbs") <(grep -v '//' "$root/protocol/schema/game.fbs") && return
  (($(format_of "$1") > $(format_of "$release/game.hgame"))) && return
  echo "game.fbs has changed since the release, so raise game_file_version"
  return 1
}

replays given || fail "the recording does not open whole: $(cat said)"
jq --exit-status --slurp 'all(.outcome == .recorded_outcome and .reason == .recorded_reason and
  .contacts == (.recorded_contacts // .contacts))' given.jsonl || fail "the recording shows other verdicts than were given"
replays stored --game "$release/game.hgame" || fail "the baked game cannot judge the recording: $(cat said)"
rulings='{id, replayed_outcome, replayed_reason, agreement}'
diff <(jq -c "$rulings" given.jsonl) <(jq -c "$rulings" stored.jsonl) || fail "the baked game judges differently"
"$bin/hantei" explain "$release/match.hrec" --attack 1 | grep -q Verdict || fail "the recording explains nothing"
if "$bin/hantei" view "$release/match.hrec" -o match.html >said 2>&1; then
  grep -q '<html' match.html || fail "the recording's page is empty"
else
  grep -q 'built without' said || fail "the recording cannot be viewed: $(cat said)"
fi
start_server --listen 127.0.0.1:0 --game "$release/game.hgame"
[[ $game_hash == "$(cat "$release/game.hash")" ]] || fail "the baked game has another hash, so its tokens are void"
stop_server
contents "$release/game.hgame" >stored
bakes_alike "$release/source" || fail "the game's source bakes differently"
is_told_apart again.hgame || fail "the release would misread a newly baked game"

catches "other verdicts" "again.jsonl differ\|replay differs" \
  bakes_alike "$(altered "$release/source" rig.toml 's/radius_m = 0.3\b/radius_m = 0.2/')"
catches "a setting that is lost" handover bakes_alike "$(altered "$release/source" game.toml '/^handover_ms/d')"
