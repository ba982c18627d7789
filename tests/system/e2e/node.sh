#!/usr/bin/env bash
# tests/system/e2e/node.sh BIN: a second implementation, made from the specification, plays on a real server.
set -euo pipefail
bin=$1
arena=$bin/../share/hantei/arena.hgame
# shellcheck source=tests/system/e2e/common.sh
source "$(dirname "$0")/common.sh"

# duel ARGUMENT...: the Node example plays on the server, and must hit and then miss.
duel() {
  local played expected="where it is drawn: hit, entity 2 capsule 0 damage 100
where it really is: miss"
  played=$(node "$root/examples/node/build/duel.cjs" --server "$address" --game "$arena" "$@") ||
    fail "the duel did not finish"
  [[ $played == "$expected" ]] || fail "the duel went: $played"
}

"$bin/hantei" key >"$scratch/old.key"
"$bin/hantei" key >"$scratch/new.key"
cat "$scratch/old.key" "$scratch/new.key" >"$scratch/both.key"
"$root/scripts/npm.sh" "$root/examples/node" build

echo "Its decoder agrees with the library's"
for game in "$arena" "$bin/../tests/parts.hgame"; do
  "$bin/../tests/bin/snapshot_transcript" "$game" | node "$root/examples/node/build/conformance.cjs" "$game" ||
    fail "the snapshots of $game were decoded differently"
done

echo "The snippet in the example's README"
cp "$scratch/old.key" "$scratch/server.key"
# shellcheck disable=SC2016 # These are Markdown's fences.
echo "import { readFileSync } from 'node:fs'; import { firstKey, mintToken } from './src/token';
$(sed -n '/^```ts$/,/^```$/{/^```/!p}' "$root/examples/node/README.md") console.log(token.length);" |
  (cd "$root/examples/node" && node_modules/.bin/esbuild --bundle --platform=node --loader=ts) >"$scratch/snippet.cjs"
[[ $(cd "$scratch" && node snippet.cjs) == 2048 ]] || fail "the snippet minted no token"

echo "A host with the first key's token from hantei, and a player with the second key's from Node"
start_server --listen 127.0.0.1:0 --key-file "$scratch/both.key"
"$bin/hantei" token --key-file "$scratch/old.key" --server "$address" --match 7 --role host -o "$scratch/host.token"
duel --key-file "$scratch/new.key" --match 7 --token "$scratch/host.token"
stop_server

if grep -qs '^0\{31\}1 ' /proc/net/if_inet6; then
  echo "Over IPv6"
  start_server --listen '[::1]:0' --key-file "$scratch/new.key"
  duel --key-file "$scratch/new.key"
  stop_server
else
  echo "IPv6 is not tried: this machine has no ::1"
fi
