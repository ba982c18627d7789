#!/usr/bin/env bash
# with_server.sh BUILD_FOLDER player|sidecar|dev COMMAND...: starts a server on loopback and runs an example against
# it. A player is given the game and a token; a sidecar's host, the game, the key and the address. With `dev` the server
# has --dev, and the command is given the game and the admin address.
set -euo pipefail
build=$1
role=$2
shift 2
game=$build/share/hantei/arena.hgame
scratch=$(mktemp -d)
server=
trap '[[ -z $server ]] || kill -INT "$server"; wait; rm -rf "$scratch"' EXIT

"$build/bin/hantei" key -o "$scratch/key" >/dev/null
touch "$scratch/output"
flags=(--key-file "$scratch/key")
[[ $role != dev ]] || flags=(--dev)
"$build/bin/hantei-server" --listen 127.0.0.1:0 "${flags[@]}" >"$scratch/output" 2>&1 &
server=$!
until address=$(grep -oP -m 1 '^listening on \K127\.0\.0\.1:\d+' "$scratch/output"); do
  kill -0 "$server" 2>/dev/null || { cat "$scratch/output" >&2 && exit 1; }
  sleep 0.1
done

if [[ $role == player ]]; then
  "$build/bin/hantei" token --key-file "$scratch/key" --server "$address" --deployment standalone \
    --entities 1-2 --timeout 20 -o "$scratch/token"
  timeout 120 "$@" "$game" "$scratch/token"
elif [[ $role == dev ]]; then
  timeout 120 "$@" "$game" "$(grep -oP '^admin on \K.*' "$scratch/output")"
else
  timeout 120 "$@" "$game" "$scratch/key" "$address"
fi
