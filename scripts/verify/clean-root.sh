#!/usr/bin/env bash
# The README's two commands, on the last commit, in a bare Debian 12: as root, and then in another through sudo.
# It needs root.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh
need image

work=$PWD/build/clean-root
mkdir -p "$work/ccache"
git archive --prefix=hantei/ HEAD >"$work/source.tar"
unset HANTEI_TEST_DATA
# Behind a proxy, npm in there must trust what it trusts here.
cat "${NODE_EXTRA_CA_CERTS:-/etc/ssl/certs/ca-certificates.crt}" >"$work/trusted.crt"
export NODE_EXTRA_CA_CERTS=/srv/trusted.crt

# Each build takes its objects from those before it, even from one whose tests failed.
for user in root newcomer; do
  echo "-- as $user"
  rm -f "$work/passed"
  # shellcheck disable=SC2016 # mmdebstrap gives each hook the root as $1.
  mmdebstrap --quiet --variant=apt --include=sudo --format=null \
    --customize-hook="tar-in $work/source.tar /srv" \
    --customize-hook="copy-in $work/ccache $work/trusted.crt /srv" \
    --customize-hook='chroot "$1" useradd --create-home newcomer' \
    --customize-hook='echo "newcomer ALL=(ALL) NOPASSWD: ALL" >"$1/etc/sudoers.d/newcomer"' \
    --customize-hook='cp /etc/hosts "$1/etc"' \
    --customize-hook="chroot \"\$1\" chown -R $user /srv" \
    --customize-hook="chroot \"\$1\" env -u APT_CONFIG -u TMPDIR CCACHE_DIR=/srv/ccache su $user -c \
      'cd /srv/hantei && ./run demo && ./run test' >'$work/$user.log' 2>&1 && touch '$work/passed' || true" \
    --customize-hook="sync-out /srv/ccache $work/ccache" \
    bookworm
  [[ -f $work/passed ]] || { tail -n 40 "$work/$user.log" >&2 && exit 1; }
  # The demo came first, before the tests' own packages.
  grep -q 'csharp_binding .*Passed' "$work/$user.log" || { echo "The C# tests did not run" >&2 && exit 1; }
  grep -E 'confirmed|tests passed|Skipped\)' "$work/$user.log"
done
