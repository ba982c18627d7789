#!/usr/bin/env bash
# Programs built from each release's own commit play against today's server, with their library and with today's.
set -euo pipefail
cd "$(dirname "$0")/../.."
bin=build/release/bin
# shellcheck source=tests/system/e2e/common.sh
source tests/system/e2e/common.sh

# plays OLD_BUILD FLAG...
plays() {
  "$1/bin/hantei-sim" --server "$address" --key-file "$scratch/key" --game "$1/share/hantei/arena.hgame" \
    --weapon all --players 12 --seconds 4 --rtt 60 --report - "${@:2}" |
    jq --exit-status --compact-output 'select(.seen_hits_confirmed > 0.9 * .seen_hits and .lost + .duplicated == 0)
      | {mode, attacks, seen_hits, seen_hits_confirmed, mispredicted}'
}

# examples_play SOURCE GAME: a release's examples, built against its own headers, run on today's library.
examples_play() {
  local with_server=(tests/system/examples/with_server.sh "$PWD/build/release") example headers binding
  local link=(-L "$today" -lhantei)
  cc -I "$1/shared/include" "$1/examples/c/predicting_client.c" "${link[@]}" -o "$scratch/player"
  LD_LIBRARY_PATH=$today "${with_server[@]}" player "$scratch/player" | grep '^confirmed' || fail "its C example failed"
  # The wrapper is all in its header, so today's must take the release's source too.
  for headers in "$1/shared/include" shared/include; do
    c++ -std=c++17 -I "$headers" "$1/examples/cpp/embedded_match.cpp" "${link[@]}" -o "$scratch/game"
    LD_LIBRARY_PATH=$today "$scratch/game" "$2" | grep '^hit' || fail "its C++ example missed, with $headers"
  done
  binding=$(find "$1" -path "$1/build" -prune -o -name Native.cs -printf %h)
  for example in player:PredictingClient sidecar:SidecarHost; do
    mcs -unsafe -out:"$scratch/example.exe" "$binding"/*.cs "$1/examples/csharp/${example#*:}.cs"
    LD_LIBRARY_PATH=$today "${with_server[@]}" "${example%:*}" mono "$scratch/example.exe" | tail -n 1 ||
      fail "its ${example#*:}.cs failed"
  done
}

# node_plays SOURCE [GAME]: a release's Node example, which has no Hantei code, hits and misses. With no game file it is
# given the hash of today's built-in game.
node_plays() {
  scripts/npm.sh "$1/examples/node" build
  start_server --listen 127.0.0.1:0 --key-file "$scratch/key" ${2:+--game "$2"}
  node "$1/examples/node/build/duel.cjs" --server "$address" --key-file "$scratch/key" --game "${2:-$game_hash}" |
    paste -s | grep 'drawn: hit, entity 2 capsule 0 damage 100.*is: miss' || fail "its Node example went wrong"
  stop_server
}

today=$PWD/build/release/lib
"$bin/hantei" key >"$scratch/key"
for release in tests/compat/[0-9]*; do
  commit=$(awk -v version="${release##*/}" '$1 "" == version { print $2 }' tests/compat/releases.txt)
  [[ -n $commit ]] || fail "tests/compat/releases.txt does not give the commit of $release"
  source=$PWD/build/released/$commit
  old=$source/build/release
  echo "-- $(basename "$release"), from $commit"
  mkdir -p "$source"
  git archive "$commit" | tar -xm -C "$source"
  (cd "$source" && cmake --preset release --log-level=WARNING -DHANTEI_BUILD_VIEWER=OFF -DHANTEI_WERROR=OFF) >/dev/null
  cmake --build "$old" --parallel "$(nproc)" --target hantei-sim >/dev/null

  examples_play "$source" "$old/share/hantei/arena.hgame"
  if [[ $release == */0.1 ]]; then node_plays "$source"; else node_plays "$source" "$old/share/hantei/arena.hgame"; fi

  start_server --listen 127.0.0.1:0 --key-file "$scratch/key" --game "$old/share/hantei/arena.hgame"
  LD_LIBRARY_PATH=$today ldd "$old/bin/hantei-sim" | grep -qF "$today/libhantei" || fail "it ignores today's library"
  for mode in hosted sidecar standalone; do
    LD_LIBRARY_PATH=$today plays "$old" --mode "$mode" || fail "its $mode match does not run on today's library"
  done
  for mode in hosted sidecar; do plays "$old" --mode "$mode" || fail "its $mode match went wrong"; done
  if [[ $release == */0.1 ]]; then
    # A standalone player draws from the server's snapshots, which protocol 1 cannot read.
    if plays "$old" --mode standalone 2>"$scratch/said"; then fail "a client that cannot read snapshots was admitted"; fi
    grep wrong_protocol "$scratch/said" || fail "its standalone match failed otherwise: $(cat "$scratch/said")"
  else
    plays "$old" --mode standalone || fail "its standalone match went wrong"
  fi

  # The deliberate break: its client speaks only a protocol that the server does not.
  greeter=$(git grep --files-with-matches 'Hello{' "$commit" -- shared/client shared/net) ||
    fail "found no source that makes its hello"
  sed -i 's/Hello{/&.min_protocol = 0, .max_protocol = 0, /' "$source/${greeter#*:}"
  cmake --build "$old" --target hantei >/dev/null
  if plays "$old" 2>"$scratch/said"; then fail "the guard missed a dropped protocol"; fi
  grep wrong_protocol "$scratch/said" || fail "the broken client failed otherwise: $(cat "$scratch/said")"
  git show "$greeter" >"$source/${greeter#*:}"
  stop_server
done
