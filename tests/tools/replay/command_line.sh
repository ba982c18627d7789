#!/usr/bin/env bash
# Recordings as a user meets them: the real server, simulator and tools, on loopback.
set -euo pipefail
PATH=$1:$PATH
game_toml=$2
scratch=$(mktemp -d)
started=()
trap 'kill -9 "${started[@]}" 2>/dev/null || true; rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

key() { sed -n "s/^ *\"$1\": \([^,]*\),\?$/\1/p" "$2" | head -n 1; }

# refuses WORDS ARGUMENT...
refuses() {
  local words=$1
  shift
  if hantei "$@" >out 2>errors; then fail "hantei $* succeeded"; fi
  grep -qF -- "$words" errors || fail "hantei $* said: $(cat errors)"
}

# await COMMAND...
await() {
  for _ in {1..600}; do
    if "$@" 2>/dev/null; then return; fi
    sleep 0.05
  done
  fail "timed out on: $*"
}

for mode in sidecar embedded standalone hosted; do
  hantei-sim --virtual --mode "$mode" --weapon all --players 6 --seconds 3 --rtt 80 --jitter 10 --loss 5 \
    --record match.hrec --force --report sim.json >/dev/null
  hantei replay match.hrec --report replay.json --csv all.csv --jsonl all.jsonl >out 2>errors
  [[ ! -s errors ]] || fail "$mode: $(cat errors)"
  attacks=$(key attacks sim.json)
  ((attacks > 20)) || fail "$mode: too few attacks"
  [[ $(key verdicts replay.json) == "$attacks" && $(key changed replay.json) == 0 ]] || fail "$mode: $(cat out)"
  (($(wc -l <all.csv) == attacks + 1 && $(wc -l <all.jsonl) == attacks)) || fail "$mode: the exports lack rows"
  [[ $(key seconds replay.json) =~ ^[3-9]\. ]] || fail "$mode: $(cat out)"
  # A standalone match has no host to give names.
  [[ $mode == standalone ]] || grep -q '"player_name":"Chloé"' all.jsonl || fail "$mode: the names are not recorded"
done

id=$(grep -m 1 '"hit"' all.csv | cut -d '"' -f 2)
hantei explain match.hrec --attack "$id" >whole.txt
hantei replay match.hrec --cut "$id" -o cut.hrec >/dev/null
hantei replay cut.hrec | grep -q '1 verdict .* 0 changed' || fail "the excerpt does not replay"
hantei explain cut.hrec --attack 1 | cmp - whole.txt || fail "the excerpt is explained otherwise"

hantei explain match.hrec --player "${id%:*}" --only hit >found.txt
grep -qF "$(head -n 1 whole.txt)" found.txt || fail "a search does not find $id: $(cat found.txt)"
hantei replay match.hrec --player "${id%:*}" --only hit --csv some.csv >/dev/null
(($(wc -l <some.csv) == $(wc -l <found.txt) && $(wc -l <some.csv) < attacks)) || fail "the export is filtered otherwise"
hantei explain match.hrec --players >players.txt
(($(grep -c '^[^ ]* (player [1-6]) ' players.txt) == 6)) || fail "the summary lacks players: $(cat players.txt)"
diff <(hantei explain match.hrec --player ada) <(hantei explain match.hrec --player 1) || fail "a name finds other attacks"
hantei explain match.hrec --victim Adda >found.txt
grep -qx '  Ada' found.txt || fail "a misspelt name gets no list of names: $(cat found.txt)"
refuses "must be one of hit, near_miss" explain match.hrec --only lucky
refuses 'has no weapon "spoon"' replay match.hrec --weapon spoon
refuses "has no date" explain match.hrec --from 18:04
refuses "takes no filter" explain match.hrec --attack 1 --player 1

sed 's/^max_rewind_ms = .*/max_rewind_ms = 60/' "$game_toml" >capped.toml
hantei bake capped.toml -o capped.hgame >/dev/null
refuses "differs from the recording" replay match.hrec --game capped.hgame
grep -q -- '->.*clamped' out || fail "the changes are not listed"

: >empty.hrec
refuses "empty" replay empty.hrec
refuses "No such file" explain absent.hrec --attack 1
refuses "no attack 99:1" explain match.hrec --attack 99:1
refuses "PLAYER:NUMBER" explain match.hrec --attack first
refuses "is also an input" replay match.hrec --csv match.hrec
refuses "No space left" replay match.hrec --jsonl /dev/full

# No output of any tool replaces a recording, whatever its name, without --force.
hantei key -o key
cp cut.hrec evidence
for output in --csv --jsonl --report --copy "--cut $id -o"; do
  # shellcheck disable=SC2086
  refuses "evidence: is a recording; choose another name, or give --force" replay match.hrec $output evidence
done
refuses "evidence: is a recording" bake capped.toml -o evidence
refuses "evidence: is a recording" token --key-file key --server 127.0.0.1:1 -o evidence
refuses "evidence: already exists" key -o evidence
for output in --record --report; do
  if hantei-sim --virtual --seconds 1 "$output" evidence &>errors; then fail "$output replaced a recording"; fi
  grep -q "evidence: is a recording.*--force" errors || fail "$output: $(cat errors)"
done
cmp evidence cut.hrec || fail "a refused output changed the recording"
chmod 644 evidence
hantei replay match.hrec --copy evidence --force
cmp evidence match.hrec || fail "--force did not replace the recording"
(umask 022 && hantei replay match.hrec --cut "$id" -o cut.hrec --force >/dev/null)
[[ $(stat -c %a cut.hrec evidence) == $'640\n640' ]] || fail "anyone can read a cut or a copy"

# play_until SIGNAL: a match on a real server, which gets the signal once a verdict is on its disk.
play_until() {
  hantei-server --listen 127.0.0.1:0 --key-file key --record-dir "$1" >"$1.out" 2>"$1.log" &
  local server=$!
  started=("$server")
  await grep -q listening "$1.out"
  hantei-sim --server "$(sed -n 's/^listening on //p' "$1.out")" --key-file key --players 2 --seconds 60 &>/dev/null &
  started+=($!)
  await has_a_verdict "$1"
  kill "-$1" "$server"
  wait "$server" 2>/dev/null || [[ $1 == KILL ]] || fail "the server failed: $(cat "$1.log")"
  kill -9 "${started[1]}"
  wait 2>/dev/null
  started=()
  hantei replay "$1"/*.hrec --report replay.json >out 2>errors
  (($(key verdicts replay.json) > 0)) || fail "SIG$1 lost the verdicts"
}
has_a_verdict() { hantei explain "$1"/*.hrec --attack 1 >/dev/null; }

play_until KILL
grep -q "cut short" errors || fail "a killed server's file does not say that it is cut short"
play_until INT
[[ $(key cut_short replay.json) == false && ! -s errors ]] || fail "SIGINT left no end mark"
