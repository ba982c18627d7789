#!/usr/bin/env bash
# Plays one match twice at once, each against a real hantei-server: with rewinding, and without.
# Then writes the page of the first.
# Arguments go to both runs of hantei-sim, as in: ./run demo --weapon sword
set -euo pipefail
build=$(cd "$(dirname "$0")/../build" && pwd)
sim=$build/release/bin/hantei-sim
scratch=$(mktemp -d)
plain_run=
trap '[[ -z $plain_run ]] || kill "$plain_run" 2>/dev/null || true; rm -rf "$scratch"' EXIT

match=(--players 10 --seconds 15 --rtt 100 --jitter 5 --loss 2 "$@")
echo "Playing the same match twice, against two hantei-server processes over encrypted UDP:"
echo "  hantei-sim ${match[*]} [--no-rewind]"
echo

"$sim" "${match[@]}" --no-rewind >"$scratch/plain" 2>"$scratch/plain-errors" &
plain_run=$!
"$sim" "${match[@]}" --record "$build/demo.hrec" --force >"$scratch/rewound"
wait "$plain_run" || { plain_run= && cat "$scratch/plain-errors" >&2 && exit 1; }
plain_run=

# figure FILE LABEL: that row of a summary, without what its percentage is of.
figure() {
  sed -n -E "s/^  $2  +//p" "$scratch/$1" | sed -E 's/ of [a-z ]+\)/)/'
}

row() {
  printf '  %-34s %-22s %s\n' "$@"
}

compare() {
  row "$1" "$(figure rewound "$2")" "$(figure plain "$2")"
}

head -n 3 "$scratch/rewound"
row "" "with rewinding" "without"
compare "attacks" "attacks"
compare "hits on the attacker's screen" "seen as hits"
compare "... that the server confirmed" "confirmed"
compare "verdicts lost" "lost"
compare "verdicts duplicated" "duplicated"
compare "attacks refused" "refused"
echo
echo "With rewinding: $(figure rewound "false hits") false hits, $(figure rewound mispredicted) mispredicted;" \
  "a verdict took $(figure rewound "attack to verdict")."
echo "The server used $(figure rewound server)."

echo
echo "To look at every attack in 3D, open this page in a browser:"
"$build/release/bin/hantei" view "$build/demo.hrec" -o "$build/demo.html"
