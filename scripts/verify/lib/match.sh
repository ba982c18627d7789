# shellcheck shell=bash
# Plays simulated matches and checks their reports with jq. Source it from the root of the repository.

# What the script that sources this sets: jq definitions, and the flags that all its matches have.
vocabulary=
common_flags=()

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
failures=0

# run_match NAME FIGURES CHECK FLAG...: FIGURES and CHECK are jq expressions on the report.
run_match() {
  local flags=(--virtual "${common_flags[@]}" "${@:4}") report result=ok
  report=$(build/release/bin/hantei-sim "${flags[@]}" --report -)
  jq -e "$vocabulary $3" <<<"$report" >/dev/null || result=FAIL
  printf '%-4s %-36s %s\n' "$result" "$1" "$(jq -r "$vocabulary $2" <<<"$report")"
  [[ $result == ok ]] && return
  echo "     wanted $3 from: hantei-sim ${flags[*]}"
  failures=$((failures + 1))
}

# Exits with 1 if a match has failed.
finish() {
  ((failures == 0)) && return
  echo "$failures matches failed" >&2
  exit 1
}
