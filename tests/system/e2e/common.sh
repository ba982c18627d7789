# shellcheck shell=bash
# For scripts that try the real programs. They set `bin`, the folder of those programs, first.
# shellcheck disable=SC2034 # Those scripts read what this one sets.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../../.." && pwd)
scratch=$(mktemp -d)

clean_up() {
  local pid
  for pid in $(jobs -p); do kill -KILL "$pid" 2>/dev/null || true; done
  wait
  rm -rf "$scratch"
}
trap clean_up EXIT

fail() {
  echo "FAILED: $*" >&2
  [[ ! -f $scratch/server.log ]] || tail -n 20 "$scratch/server.log" >&2
  exit 1
}

# start_server ARGUMENT...: sets server_pid, address and game_hash once it is ready. Its log is $scratch/server.log.
start_server() {
  local ready
  rm -f "$scratch/ready"
  mkfifo "$scratch/ready"
  "${bin:?}/hantei-server" "$@" >"$scratch/ready" 2>"$scratch/server.log" &
  server_pid=$!
  exec 3<"$scratch/ready"
  read -r -t 30 -u 3 ready || fail "the server did not start"
  address=${ready#listening on }
  game_hash=$(grep -oE -m 1 '\b[0-9a-f]{16}\b' "$scratch/server.log")
}

stop_server() {
  kill -INT "$server_pid"
  wait "$server_pid" || fail "SIGINT made the server exit with $?"
}
