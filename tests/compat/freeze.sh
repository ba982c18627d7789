#!/usr/bin/env bash
# Writes down what this build offers, for a release. The release's folder must already have `source`, a game
# with every key, and in `packets` JSON with every field of every message. Once released, it never changes.
# shellcheck source=tests/compat/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=tests/compat/reports/keys.sh
source "$root/tests/compat/reports/keys.sh"

outline "$root/shared/include"
abidw --no-corpus-path --no-comp-dir-path --no-show-locs --no-architecture --no-elf-needed --type-id-style hash \
  outline.so >"$release/libhantei.abi"
names "$root/shared/include" | sort -u >"$release/names.txt"
members "$root/bindings/unity/Runtime" >"$release/csharp.txt"
write_reports
report_keys >"$root/tests/compat/reports/$(basename "$release").txt"
mkdir -p "$release/schema"
cp "$root"/protocol/schema/*.fbs "$release/schema"

"$bin/hantei" bake "$release/source/game.toml" -o "$release/game.hgame" | grep -oP 'hash \K\w+' >"$release/game.hash"
"$bin/hantei-sim" --virtual --game "$release/game.hgame" --weapon all --players 10 --seconds 4 --rtt 80 --jitter 10 \
  --loss 5 --cheat rapid-fire --record "$release/match.hrec" --force
"$bin/hantei" replay "$release/match.hrec" --report - | jq '{verdicts, changed, ticks, identical}' >"$release/replay.json"

for packet in "$release"/packets/*.json; do
  "$flatc" --binary --no-warnings "$release/schema/message.fbs" "$packet"
  "$build/tests/bin/reencode" "$release/game.hgame" "$(basename "$packet" .json).bin" >"${packet%.json}.bin"
done
