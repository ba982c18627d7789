#!/usr/bin/env bash
# Plays games/skirmish in Godot against a real hantei-server, then writes the match's page.
set -euo pipefail

usage() {
  cat <<'TEXT'
Usage: ./run play [FLAG...]

  --rtt MS          the delay added to the player's round trip (100)
  --loss PERCENT    the player's datagrams that are dropped, each way (0)
  --no-rewind       start with rewinding off
  --max-rewind MS   the longest rewind (600; a game's default is 250)
  --character FILE  a glTF, VRM or FBX model with a skeleton, in place of the built-in one
  --auto            a bot plays
  --headless        with --auto: no window
  --seconds S       end after this long (with --auto, 30)
  --report FILE     write the figures as JSON
TEXT
}

refuse() {
  echo "./run play: $1" >&2
  exit 2
}

rtt=100 loss=0 max_rewind=600 seconds='' auto=false rewind=true character='' report='' display=()
while (($# > 0)); do
  flag=$1
  shift
  [[ $flag != --*=* ]] || { set -- "${flag#*=}" "$@" && flag=${flag%%=*}; }
  case $flag in
    --auto) auto=true ;;
    --headless) display=(--headless) ;;
    --no-rewind) rewind=false ;;
    --rtt | --loss | --seconds)
      [[ ${1:-} =~ ^[0-9]+(\.[0-9]+)?$ ]] || refuse "$flag takes a number from 0 up, not '${1:-}'"
      declare "${flag#--}=$1"
      shift
      ;;
    --max-rewind)
      if [[ ! ${1:-} =~ ^[1-9][0-9]{1,3}$ ]] || (($1 < 50 || $1 > 1500)); then
        refuse "$flag takes a whole number from 50 to 1500, not '${1:-}'"
      fi
      max_rewind=$1
      shift
      ;;
    --character | --report)
      [[ -n ${1:-} ]] || refuse "$flag takes a file"
      declare "${flag#--}=$(realpath -m -- "$1")"
      shift
      ;;
    -h | --help) usage && exit 0 ;;
    *) usage >&2 && refuse "unknown flag '$flag'" ;;
  esac
done
((10#${rtt%.*} <= 1000)) || refuse "--rtt is at most 1000, not $rtt"
((10#${loss%.*} <= 50)) || refuse "--loss is at most 50, not $loss"
[[ -z $seconds || $seconds =~ [1-9] ]] || refuse "--seconds must be above 0"
[[ -z $character || -f $character ]] || refuse "there is no file $character"
[[ -z $report || -d $(dirname "$report") ]] || refuse "there is no folder for $report"
[[ $auto == true || ${#display[@]} == 0 ]] || refuse "nobody can play with --headless; add --auto"
if [[ ${#display[@]} == 0 && -z ${DISPLAY:-}${WAYLAND_DISPLAY:-} ]]; then
  refuse "there is no display; to have a bot play without one, add --auto --headless"
fi
[[ $auto == false ]] || seconds=${seconds:-30}

cd "$(dirname "$0")/.."
# shellcheck source=scripts/godot-project.sh
source scripts/godot-project.sh

# The import takes seconds, so its result is kept until a file changes.
checksum=$(find games/skirmish build/release/godot -type f -print0 | sort -z | xargs -0 cat | sha256sum | cut -c 1-16)
project=build/play/$checksum
if [[ ! -d $project ]]; then
  cp -r games/skirmish "$scratch/project"
  import_project "$scratch/project"
  mkdir -p build/play
  # Another run may have got there first.
  mv -T "$scratch/project" "$project" 2>/dev/null || [[ -d $project ]]
fi

options=("folder=$scratch" "tool_path=$bin/hantei" "character=$character" "report=$report" "auto=$auto"
  "rewind=$rewind" "max_rewind_ms=$max_rewind" "seconds=${seconds:-0}" "rtt_ms=$rtt" "loss_percent=$loss")
echo "Fitting a rig to ${character:-the built-in character}, and baking the game"
"$godot" --headless --no-header --path "$project" --script prepare.gd -- "${options[@]}"
mkdir "$scratch/recordings"
start_server --game "$scratch/game.hgame" --record-dir "$scratch/recordings"
"$godot" "${display[@]}" --no-header --audio-driver Dummy --path "$project" -- "${options[@]}"
stop_server

mv "$scratch"/recordings/*.hrec build/play.hrec
echo
echo "To look at every attack in 3D, open this page in a browser:"
"$bin/hantei" view build/play.hrec -o "$PWD/build/play.html"
if [[ -t 0 && $auto == false ]] && command -v xdg-open >/dev/null; then
  read -r -p "Open it now? [y/N] " answer
  [[ $answer != [yY]* ]] || xdg-open build/play.html
fi
