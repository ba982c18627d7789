# shellcheck shell=bash
# For the scripts in this folder, each of which takes BUILD_FOLDER RELEASE_FOLDER.
# shellcheck disable=SC2034 # They read what this one sets.
set -euo pipefail
build=$(realpath "$1")
release=$(realpath "$2")
bin=$build/bin
# shellcheck source=tests/system/e2e/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../system/e2e/common.sh"
flatc=${FLATC:-flatc}
export LC_ALL=C
cd "$scratch"

# altered PATH FILE SED_SCRIPT: prints the name of a copy of PATH, in which the script has changed that file.
altered() {
  rm -rf altered
  cp -r "$1" altered
  sed -i -E "$3" "altered/$2"
  if cmp -s "$1/$2" "altered/$2"; then fail "'$3' changes nothing in $2"; fi
  echo "$scratch/altered"
}

# catches WHAT WORDS COMMAND...: the command fails, and says these words.
catches() {
  if "${@:3}" >caught 2>&1; then fail "the guard missed $1"; fi
  grep -q -- "$2" caught || fail "$1 failed for another reason: $(cat caught)"
  echo "It catches $1"
}

# outline INCLUDE_FOLDER: makes outline.so, in which each function of those headers is empty. Its debug
# information is the C interface and nothing else.
outline() {
  cc -I "$1" -fsyntax-only -aux-info prototypes -x c "$1/hantei/hantei.h"
  {
    echo '#include <hantei/hantei.h>'
    sed -nE 's/^.*\*\/ extern (.*\bhantei_\w+ \(.*\));$/\1 {}/p' prototypes
  } >outline.c
  cc -I "$1" -std=c2x -w -g -shared -fPIC -Wl,-soname,libhantei.so.0 outline.c -o outline.so
}

# names INCLUDE_FOLDER: every constant, flag, route and metric on offer, a line each.
names() {
  local command words
  {
    echo '#include <hantei/hantei.h>'
    echo '#include <stdio.h>'
    echo 'int main(void) {'
    grep -ohP '#define \KHANTEI_\w+(?= [0-9I])|HANTEI_\w+(?= = )' "$1"/hantei/*.h |
      sed 's/.*/printf("constant & %lld\\n", (long long)&);/'
    echo '}'
  } | cc -I "$1" -x c - -o constants
  ./constants
  sed -n '/enum class DisconnectReason/,/}/p' "$root/shared/wire/messages.hpp" | grep -oP '\w+ = \d+' | sed 's/^/farewell /'
  for command in hantei-server hantei-sim "hantei "{bake,key,token,replay,explain,view,"rig fit","rig check"}; do
    read -r -a words <<<"$command"
    "$bin/${words[0]}" "${words[@]:1}" --help | grep -oP '(^ +|^ +-\w,)\K--?[\w-]+' | sed "s/^/flag $command /"
  done
  awk '/^  \//  { path = $1 } /^    (get|post|put|delete):/ { print "route", toupper($1), path }' \
    "$root/server/admin/openapi.yaml" | tr -d :
  grep -oP '"\K(hantei|process)_\w+' "$root/server/admin/metrics.cpp" | sed 's/^/metric /'
}

# members FOLDER: every public type and member of the C# binding in it, a line each.
members() {
  mcs -out:Members.exe "$root/tests/compat/Members.cs"
  mcs -out:Hantei.dll -target:library -unsafe -define:UNITY_5_3_OR_NEWER "$1"/*.cs "$root/tests/bindings/UnityEngine.cs"
  mono Members.exe Hantei.dll | sed -E 's/\b(Hantei|System)\.//g' | sort -u
}

# reading SCHEMA FILE: a FlatBuffer as JSON, without the fields that have their defaults.
reading() {
  cp "$2" buffer.bin
  "$flatc" --json --strict-json --raw-binary --no-warnings "$1" -- buffer.bin
  jq --sort-keys . buffer.json
}
