#!/usr/bin/env bash
# tidy.sh BUILD_FOLDER SOURCE: runs clang-tidy, unless the same text has passed before under the same checks.
set -euo pipefail
build=$1
source=$2

command=$(jq -r --arg file "$PWD/$source" 'first(.[] | select(.file == $file)).command' "$build/compile_commands.json")
if [[ -z $command ]]; then
  echo "$source: no target builds this file" >&2
  exit 1
fi

# Comments are kept (-C) because they can silence a check.
key=$({
  clang-tidy-22 --version
  cat .clang-tidy
  eval "${command%% -o *} -w -E -P -C \"\$source\""
} | sed "s|$PWD||g" | sha256sum | cut -d ' ' -f 1)
passed=${XDG_CACHE_HOME:-$HOME/.cache}/hantei/tidy
[[ ! -e $passed/$key ]] || exit 0

if ! output=$(clang-tidy-22 --quiet -p "$build" "$source" 2>&1); then
  echo "$output" >&2
  exit 1
fi
mkdir -p "$passed"
touch "$passed/$key"
