#!/usr/bin/env bash
# The release's game and rig files, baked game and recording open whole. The recording shows the verdicts that were
# given, and only a judge of another version may rule otherwise.
# shellcheck source=tests/compat/common.sh
source "$(dirname "$0")/common.sh"

# replays NAME [FLAG...]: writes NAME.jsonl, with every verdict and tick that the release found in its recording.
replays() {
  rm -f report.json
  "$bin/hantei" replay "$release/match.hrec" --report report.json --jsonl "$1.jsonl" "${@:2}" >said 2>&1 ||
    grep -q "recorded by judge version" said || return 1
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

replays given || fail "the recording does not open whole: $(cat said)"
jq --exit-status --slurp 'all(.outcome == .recorded_outcome and .reason == .recorded_reason and
  .contacts == (.recorded_contacts // .contacts))' given.jsonl || fail "the recording shows other verdicts than were given"
replays stored --game "$release/game.hgame" || fail "the baked game cannot judge the recording: $(cat said)"
rulings='{id, replayed_outcome, replayed_reason, agreement}'
diff <(jq -c "$rulings" given.jsonl) <(jq -c "$rulings" stored.jsonl) || fail "the baked game judges differently"
"$bin/hantei" explain "$release/match.hrec" --attack 1 | grep -q Verdict || fail "the recording explains nothing"
start_server --listen 127.0.0.1:0 --game "$release/game.hgame"
[[ $game_hash == "$(cat "$release/game.hash")" ]] || fail "the baked game has another hash, so its tokens are void"
stop_server
contents "$release/game.hgame" >stored
bakes_alike "$release/source" || fail "the game's source bakes differently"

catches "other verdicts" "again.jsonl differ" bakes_alike "$(altered "$release/source" rig.toml 's/radius_m = 0.3\b/radius_m = 0.2/')"
catches "a setting that is lost" handover bakes_alike "$(altered "$release/source" game.toml '/^handover_ms/d')"
