# shellcheck shell=bash
# Helpers for scripts that run a Godot project on the built add-on. They run from the repository's root.

godot=$(scripts/godot.sh)
bin=$PWD/build/release/bin
scratch=$(mktemp -d)
server=
trap 'stop_server; rm -rf "$scratch"' EXIT

# import_project FOLDER: adds the add-on, and has the editor find the extension and the scripts' classes.
import_project() {
  mkdir -p "$1/addons" "$1/.godot"
  cp -r build/release/godot/addons/hantei "$1/addons"
  # Godot 4.6 can crash as it quits if it first meets an extension during the import.
  echo res://addons/hantei/hantei.gdextension >"$1/.godot/extension_list.cfg"
  if ! "$godot" --headless --path "$1" --import >"$scratch/import.log" 2>&1 ||
    grep -q 'SCRIPT ERROR' "$scratch/import.log"; then
    cat "$scratch/import.log" >&2
    return 1
  fi
}

# start_server FLAG...: starts hantei-server --dev on a free port, which HanteiDev then uses.
start_server() {
  : >"$scratch/server.out"
  "$bin/hantei-server" --dev --listen 127.0.0.1:0 "$@" >"$scratch/server.out" 2>"$scratch/server.log" &
  server=$!
  until HANTEI_DEV_SERVER=$(sed -n 's/^admin on //p' "$scratch/server.out") && [[ -n $HANTEI_DEV_SERVER ]]; do
    kill -0 "$server" 2>/dev/null || { cat "$scratch/server.log" >&2 && return 1; }
    sleep 0.1
  done
  export HANTEI_DEV_SERVER
}

# stop_server: ends its matches, and waits until it has finished their recordings.
stop_server() {
  [[ -z $server ]] || { kill -INT "$server" 2>/dev/null && wait "$server"; } || true
  server=
}
