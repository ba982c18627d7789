#!/usr/bin/env bash
# quick_start.sh BUILD_FOLDER HEADING: follows docs/quick-start.md, from "Start a server" to the end of the section with
# that heading. Only two things differ from the page: the build is installed in a scratch folder in place of /usr,
# and the system chooses the port.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../../..")
build=$(realpath "$1")
scratch=$(mktemp -d)
finish() {
  local status=$?
  # Each job has a process group of its own, since `dotnet run` starts a child.
  for job in $(jobs -p); do kill -KILL -- "-$job" 2>/dev/null || true; done
  wait 2>/dev/null
  ((status == 0)) || cat "$scratch/output" >&2
  rm -rf "$scratch"
}
trap finish EXIT
set -m

mkdir "$scratch/work"
cmake --install "$build" --prefix "$scratch/usr" >"$scratch/output" 2>&1
libraries=$(dirname "$(find "$scratch/usr" -name libhantei.so)")
export PATH=$scratch/usr/bin:$PATH CPATH=$scratch/usr/include LIBRARY_PATH=$libraries LD_LIBRARY_PATH=$libraries
export HANTEI_LISTEN=127.0.0.1:0 no_proxy=127.0.0.1 NO_PROXY=127.0.0.1
cd "$scratch/work"

# script_of HEADING: the section as a shell script. Code is saved under the last name that began a line, and each line
# of a `text` block is awaited in the output.
script_of() {
  awk -v heading="## $1" '
    /^## / { is_chosen = $0 == heading }
    !is_chosen { next }
    /^```./ { kind = substr($0, 4); if (kind != "sh" && kind != "text") print "cat >" file " <<\"END\""; next }
    /^```$/ { if (kind != "sh" && kind != "text") print "END"; kind = ""; next }
    kind == "" && /^`/ { split($0, words, "`"); file = words[2] }
    kind == "text" { print "await \"^" $0 "$\""; next }
    kind != "" { print }
  ' "$root/docs/quick-start.md" | sed "s|/usr/share/hantei|$scratch&|; s|127\.0\.0\.1:40000|$address|"
}

await() {
  for _ in {1..300}; do
    if grep -q "$1" "$scratch/output"; then return; fi
    sleep 0.1
  done
  echo "Nothing printed '$1'" >&2
  return 1
}

address=
eval "$(script_of "Start a server")" >>"$scratch/output" 2>&1
await '^tokens at'
address=$(grep -oP '^admin on \K.*' "$scratch/output")
steps=$(script_of "$2")
grep -q '^await' <<<"$steps"
eval "$steps" >>"$scratch/output" 2>&1
grep -E '^(predicted|verdict|body)' "$scratch/output"
