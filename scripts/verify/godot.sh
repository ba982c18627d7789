#!/usr/bin/env bash
# The Godot add-on: its lint, its tests, its editor commands, the quick start as written, and the game's measures.
# scripts/verify/godot.sh [PART...], of: tidy scripts addon hosted quick_start matches
set -euo pipefail
cd "$(dirname "$0")/../.."
./run godot
# shellcheck source=scripts/godot-project.sh
source scripts/godot-project.sh

fail() {
  echo "FAILED: $1" >&2
  [[ -z ${2:-} ]] || cat "$2" >&2
  exit 1
}

# The extension includes a header that only Godot can write, so the project's lint passes over it otherwise.
tidy() {
  GODOT=$(realpath -s "$godot") ./run lint bindings/godot/native/*
}

# run_script FILE [ARGUMENT...]: runs it in the tests' project, which also has the game's scripts.
run_script() {
  if [[ ! -d $scratch/tests ]]; then
    cp -r tests/bindings/godot "$scratch/tests"
    cp -r games/skirmish "$scratch/tests"
    rm "$scratch"/tests/skirmish/{project.godot,main.tscn}
    import_project "$scratch/tests" || exit 1
  fi
  timeout 300 "$godot" --headless --no-header --path "$scratch/tests" --script "$1" -- "${@:2}" 2>"$scratch/tests.log"
}

scripts() {
  local untyped=$scratch/tests/addons/hantei/untyped.gd
  run_script compile_all.gd || fail "a script has an error or a warning" "$scratch/tests.log"
  echo 'var untyped = 1' >"$untyped"
  ! run_script compile_all.gd >/dev/null || fail "a variable with no type was not noticed"
  rm "$untyped"
}

hosted() {
  "$bin/hantei" bake tests/bindings/godot/match.toml -o "$scratch/match.hgame" >/dev/null
  start_server --game "$scratch/match.hgame"
  run_script match_test.gd || fail "the tests of a hosted match" "$scratch/tests.log"
  stop_server
}

addon() {
  local project=$scratch/tests log=$scratch/tests.log
  run_script addon_test.gd "$bin/hantei" || fail "the add-on's tests" "$log"

  PATH=$bin:$PATH timeout 300 "$godot" --headless --editor --path "$project" -- menus >"$log" 2>&1 ||
    fail "the editor did not quit cleanly" "$log"
  [[ -s $project/hantei/game.hgame && -s $project/hantei/source/tall_guard.toml ]] ||
    fail "the editor's commands baked no game" "$log"
  cmp "$project"/{hantei,baked}/source/level.obj || fail "the editor's level is not the one that was tested"
  echo "The editor's commands: $(grep -o 'game.hgame: .*triangles' "$log")"
}

quick_start() {
  local project=$scratch/quick-start log=$scratch/quick-start.log lines hits
  mkdir "$project"
  echo config_version=5 >"$project/project.godot"
  # shellcheck disable=SC2016 # These are Markdown's backticks.
  sed -n '/^```gdscript/,/^```$/{/^```/!p}' docs/godot.md >"$project/main.gd"
  printf '%s\n' '[gd_scene format=3]' '[ext_resource type="Script" path="res://main.gd" id="1"]' \
    '[node name="Main" type="Node3D"]' 'script = ExtResource("1")' >"$project/main.tscn"
  lines=$(wc -l <"$project/main.gd")
  ((lines < 30)) || fail "the quick start has $lines lines"
  import_project "$project"
  # shellcheck disable=SC2119 # It has no flags, as in the quick start.
  start_server
  timeout 120 "$godot" --headless --path "$project" --max-fps 60 --quit-after 300 main.tscn >"$log" 2>&1 ||
    fail "the quick start did not run" "$log"
  stop_server
  hits=$(grep -c '^Confirmed: hit body 2 in the head$' "$log" || true)
  if ((hits < 10)) || grep -q ERROR "$log"; then fail "the quick start confirmed $hits hits" "$log"; fi
  echo "The quick start: $lines lines, $hits confirmed hits"
}

# play NAME CHECK FLAG...
play() {
  local report=$scratch/report.json log=$scratch/play.log
  timeout 600 scripts/play.sh --auto --headless --rtt 100 --loss 2 --report "$report" "${@:3}" >"$log" 2>&1 ||
    fail "$1 did not play" "$log"
  echo "$1: $(jq -c . "$report")"
  ! grep -q ERROR "$log" || fail "$1 logged errors" "$log"
  jq -e ".seen_hits >= 50 and .lost == 0 and ($2)" "$report" >/dev/null || fail "$1: not $2"
}

# play_rewound NAME FLAG...
play_rewound() {
  play "$1" '.seen_hits_confirmed >= 0.99 * .seen_hits and .false_hits == 0' "${@:2}"
  cat "$scratch/report.json" >>"$scratch/rewound.json"
}

# Swings and blasts are seen once a frame and judged in continuous time, so one at the very edge can differ. A match has
# only about ten, so they are counted over all the matches.
check_swings_and_blasts() {
  local totals
  totals=$(jq --slurp -c 'def sum(kind): map(.["greatsword_" + kind] + .["grenade_" + kind]) | add;
    {seen: sum("seen_hits"), confirmed: sum("confirmed"), unseen: sum("unseen_hits")}' "$scratch/rewound.json")
  echo "Swings and blasts: $totals"
  jq -e '.seen >= 5 and .seen - .confirmed + .unseen <= 2 + 0.1 * .seen' <<<"$totals" >/dev/null ||
    fail "too many swings and blasts differ from what was seen"
}

matches() {
  local model models=() flags
  if [[ -n ${HANTEI_TEST_DATA:-} ]]; then
    mapfile -t models < <(find "$HANTEI_TEST_DATA/models" -name '*.gltf' -o -name '*.glb' | sort)
  fi
  play_rewound "built-in, at the default cap" --max-rewind 250
  for model in "" "${models[@]}"; do
    flags=(${model:+--character "$model"})
    play_rewound "$(basename "${model:-built-in}")" "${flags[@]}"
    play "  without rewinding" '.seen_hits_confirmed < 0.5 * .seen_hits and .clamped_unseen_hits > 0' \
      --no-rewind "${flags[@]}"
  done
  check_swings_and_blasts
}

(($# > 0)) || set -- tidy scripts addon hosted quick_start matches
for part in "$@"; do
  case $part in
    tidy) tidy ;;
    scripts) scripts ;;
    addon) addon ;;
    hosted) hosted ;;
    quick_start) quick_start ;;
    matches) matches ;;
    *) fail "there is no part '$part'" ;;
  esac
done
