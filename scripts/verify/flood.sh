#!/usr/bin/env bash
# An honest match plays on loopback through 50,000 junk datagrams a second for 10 s.
set -euo pipefail
cd "$(dirname "$0")/../.."
bin=build/release/bin
# shellcheck source=tests/system/e2e/common.sh
source tests/system/e2e/common.sh
# shellcheck source=scripts/packages.sh
source scripts/packages.sh
need verify

rss_kb() { awk '/^VmRSS/ { print $2 }' "/proc/$server_pid/status"; }
# holds REPORT CONDITION COMPLAINT
holds() { jq -e "$2" "$scratch/$1.json" >/dev/null || fail "$3"; }

cmake --build --preset release --target send_junk >/dev/null
"$bin/hantei" key >"$scratch/key"
start_server --listen 127.0.0.1:0 --key-file "$scratch/key"
"$bin/hantei" token --key-file "$scratch/key" --server "$address" --match 999 -o "$scratch/token"

"$bin/hantei-sim" --server "$address" --key-file "$scratch/key" --players 10 --seconds 16 \
  --report "$scratch/match.json" >/dev/null &
sim_pid=$!
sleep 4 # The match takes its memory, and fills its history.
before_kb=$(rss_kb)
build/release/tests/bin/send_junk "$address" "$scratch/token" 50000 10 >"$scratch/junk.json"
after_kb=$(rss_kb)
wait "$sim_pid" || fail "the match did not finish"
stop_server

drops=$(sed -n 's/.*dropped datagrams: //p' "$scratch/server.log" | tr ' =' '\n ' |
  awk '{ count[$1] += $2 } END { for (reason in count) print count[reason], reason }' | sort -rn)
jq -r '([.senders[].datagrams] | add) as $sent | "Sent \($sent) in \(.seconds) s: \($sent / .seconds | round) a second",
  "Bytes sent \([.senders[].bytes_sent] | add), and sent back \([.senders[].bytes_received] | add)"' "$scratch/junk.json"
awk '{ all += $1; print "  " $0 } END { print "Dropped and counted: " all }' <<<"$drops"
echo "Resident memory: $before_kb kB before, $after_kb kB after"
jq -c '{attacks, lost, duplicated, refused, seen_hits, seen_hits_confirmed, latency_ms}' "$scratch/match.json"

holds junk '([.senders[].datagrams] | add) / .seconds >= 49500' "the flood fell short of its rate"
holds junk 'all(.senders[]; .bytes_received <= .bytes_sent)' "a junk sender got more bytes than it sent"
holds match '.seen_hits_confirmed > 0 and .lost == 0 and .duplicated == 0' "an attack did not get its one verdict"
((after_kb - before_kb <= 1024)) || fail "the server grew by over 1 MiB"
for reason in too_short too_long bad_prefix unknown_sender token_forged token_pending_elsewhere; do
  grep -q " $reason$" <<<"$drops" || fail "no drop was counted as $reason"
done
