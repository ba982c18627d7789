#!/usr/bin/env bash
# tests/system/e2e/server.sh BIN SEND_JUNK: the real server meets bad flags, bad files, junk and SIGINT.
set -euo pipefail
bin=$1
send_junk=$2
# shellcheck source=tests/system/e2e/common.sh
source "$(dirname "$0")/common.sh"

# refuses WORDS ARGUMENT...: the server fails with one line that holds these words.
refuses() {
  local said status=0
  said=$(timeout 20 "$bin/hantei-server" "${@:2}" 2>&1) || status=$?
  ((status == 1 || status == 2)) || fail "${*:2} ended with $status"
  [[ $said == hantei-server:*"$1"* && $said != *$'\n'* ]] || fail "${*:2} gave: $said"
}

"$bin/hantei" key >"$scratch/good.key"
echo "not a key" >"$scratch/bad.key"
echo "not a game" >"$scratch/bad.hgame"
anywhere=(--listen 127.0.0.1:0)

refuses --no-such-flag "${anywhere[@]}" --no-such-flag
refuses --listen --listen 127.0.0.1
refuses --listen --listen 127.0.0.1:70000
refuses --max-matches "${anywhere[@]}" --max-matches 0
refuses --log-level "${anywhere[@]}" --log-level loud
refuses missing.key "${anywhere[@]}" --key-file "$scratch/missing.key"
refuses bad.key "${anywhere[@]}" --key-file "$scratch/bad.key"
refuses missing.hgame "${anywhere[@]}" --game "$scratch/missing.hgame"
refuses bad.hgame "${anywhere[@]}" --game "$scratch/bad.hgame"

start_server "${anywhere[@]}" --key-file "$scratch/good.key" --log-level debug
refuses "$address" --listen "$address"

"$bin/hantei" token --key-file "$scratch/good.key" --server "$address" -o "$scratch/token"
"$send_junk" "$address" "$scratch/token" 2000 1 >/dev/null
stop_server
grep -q 'dropped datagrams:.* token_forged=' "$scratch/server.log" || fail "the junk was not counted"
(($(wc -l <"$scratch/server.log") <= 10)) || fail "2,000 datagrams gave more than ten lines of log"
