#!/usr/bin/env bash
# In a bare Debian 12, apt installs the .deb, and a user who is not root plays, records and replays a match with it.
# It needs root.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh
need build packaging image
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cmake --build build/release --target hantei_static >/dev/null
cpack --config build/release/CPackConfig.cmake -G DEB -B "$scratch" >/dev/null
mv "$scratch"/hantei_*.deb "$scratch/hantei.deb"
cat >"$scratch/install.sh" <<'TEXT'
set -e
apt-get install --yes --no-install-recommends /srv/hantei.deb
useradd --create-home newcomer
su - newcomer -c 'hantei-sim --players 10 --seconds 5 --rtt 60 --record match.hrec --report match.json'
su - newcomer -c 'hantei replay match.hrec --report replay.json && hantei view match.hrec -o match.html'
TEXT

# shellcheck disable=SC2016 # mmdebstrap gives each hook the root as $1.
mmdebstrap --quiet --variant=apt --format=null \
  --customize-hook="copy-in $scratch/hantei.deb $scratch/install.sh /srv" \
  --customize-hook='chroot "$1" env -u APT_CONFIG -u TMPDIR sh /srv/install.sh' \
  --customize-hook="copy-out /home/newcomer/match.json /home/newcomer/replay.json $scratch" \
  bookworm
jq --exit-status --compact-output 'select(.seen_hits_confirmed > 0 and .lost + .mispredicted == 0)
  | {attacks, seen_hits, seen_hits_confirmed, lost}' "$scratch/match.json"
jq --exit-status --compact-output 'select(.identical and .verdicts > 0) | {verdicts, identical}' "$scratch/replay.json"
