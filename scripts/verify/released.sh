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

"$bin/hantei" key >"$scratch/key"
for release in tests/compat/[0-9]*; do
  # A release's folder never changes again, so the last commit to touch it is that release.
  commit=$(git log -1 --format=%H -- "$release")
  source=$PWD/build/released/$commit
  old=$source/build/release
  echo "-- $(basename "$release"), from $commit"
  mkdir -p "$source"
  git archive "$commit" | tar -xm -C "$source"
  (cd "$source" && cmake --preset release --log-level=WARNING -DHANTEI_BUILD_VIEWER=OFF -DHANTEI_WERROR=OFF) >/dev/null
  cmake --build "$old" --parallel "$(nproc)" --target hantei-sim >/dev/null

  start_server --listen 127.0.0.1:0 --key-file "$scratch/key" --game "$old/share/hantei/arena.hgame"
  for mode in hosted sidecar standalone; do plays "$old" --mode "$mode" || fail "its $mode match went wrong"; done
  today=$PWD/build/release/lib
  LD_LIBRARY_PATH=$today ldd "$old/bin/hantei-sim" | grep -qF "$today/libhantei" || fail "it ignores today's library"
  LD_LIBRARY_PATH=$today plays "$old" || fail "its simulator does not run on today's library"
  # Its sources also compile against today's headers.
  c++ -std=c++17 -I shared/include "$source/examples/cpp/embedded_match.cpp" -L "$today" -lhantei -o "$scratch/game"
  LD_LIBRARY_PATH=$today "$scratch/game" "$old/share/hantei/arena.hgame" | grep '^hit' || fail "its example missed"

  # The deliberate break: its client speaks only a protocol that the server does not.
  uplink=$source/shared/client/uplink.cpp
  sed -i 's/Hello{/&.min_protocol = 0, .max_protocol = 0, /' "$uplink"
  cmake --build "$old" --target hantei >/dev/null
  if plays "$old" 2>"$scratch/said"; then fail "the guard missed a dropped protocol"; fi
  grep wrong_protocol "$scratch/said" || fail "the broken client failed otherwise: $(cat "$scratch/said")"
  git show "$commit:shared/client/uplink.cpp" >"$uplink"
  stop_server
done
