#!/usr/bin/env bash
# The release's game and rig files, baked game and recording open whole, and replay unchanged.
# shellcheck source=tests/compat/common.sh
source "$(dirname "$0")/common.sh"

# replays [FLAG...]: with every verdict that the release found in it.
replays() {
  "$bin/hantei" replay "$release/match.hrec" --report report.json --jsonl verdicts.jsonl "$@" &&
    jq --exit-status --slurpfile stored "$release/replay.json" 'contains($stored[0])' report.json
}

# contents BAKED_GAME: all but the level's tree, which a later release may build better.
contents() {
  tail -c +49 "$1" >payload
  reading "$release/schema/game.fbs" payload | jq 'del(.level.tree) | walk(if type == "array" then map(tojson) | sort else . end)'
}

bakes_alike() {
  "$bin/hantei" bake "$1/game.toml" -o again.hgame && replays --game again.hgame &&
    diff stored <(contents again.hgame)
}

replays || fail "the recording replays differently"
replays --game "$release/game.hgame" || fail "the baked game judges differently"
"$bin/hantei" explain "$release/match.hrec" --attack 1 | grep -q Verdict || fail "the recording explains nothing"
start_server --listen 127.0.0.1:0 --game "$release/game.hgame"
[[ $game_hash == "$(cat "$release/game.hash")" ]] || fail "the baked game has another hash, so its tokens are void"
stop_server
contents "$release/game.hgame" >stored
bakes_alike "$release/source" || fail "the game's source bakes differently"

catches "other verdicts" "[1-9][0-9]* changed" bakes_alike "$(altered "$release/source" rig.toml 's/radius_m = 0.3\b/radius_m = 0.2/')"
catches "a setting that is lost" handover bakes_alike "$(altered "$release/source" game.toml '/^handover_ms/d')"
