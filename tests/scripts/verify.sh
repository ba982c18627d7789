#!/usr/bin/env bash
# `./run verify` refuses an unknown name before it does anything, goes on past a failure, and gives every result.
set -euo pipefail
# shellcheck source=tests/system/e2e/common.sh
source "$(dirname "$0")/../system/e2e/common.sh"

# A copy of the scripts with two checks of its own, in which any attempt to install or build fails.
cd "$scratch"
mkdir -p scripts/verify
cp "$root/run" .
cp "$root/scripts/verify.sh" scripts
echo 'need() { exit 9; }' >scripts/packages.sh
printf '#!/bin/sh\nexit 3\n' >scripts/verify/bad.sh
printf '#!/bin/sh\ntouch ran\n' >scripts/verify/good.sh
chmod +x scripts/verify/*.sh

# exits STATUS COMMAND...: what it prints is in `said`.
exits() {
  local status=0
  "${@:2}" >said 2>&1 || status=$?
  ((status == $1)) || fail "${*:2} exited with $status: $(cat said)"
}

for name in typo ../verify "bad good"; do
  exits 2 ./run verify good "$name"
  grep -q "no check '$name'.*bad good" said || fail "the refusal does not list the checks: $(cat said)"
  exits 2 scripts/verify.sh good "$name"
done
[[ ! -e ran ]] || fail "a check ran before the refusal"

exits 1 scripts/verify.sh
[[ $(tail -n 3 said | paste -s) =~ ^FAILED\ +bad.*passed\ +good.*1\ passed,\ 1\ failed$ ]] || fail "it said: $(cat said)"
[[ -e ran ]] || fail "it stopped at the failure"
exits 0 scripts/verify.sh good
