#!/usr/bin/env bash
# The schemas conform to the released ones, and every field of the stored packets still arrives.
# shellcheck source=tests/compat/common.sh
source "$(dirname "$0")/common.sh"
schemas=$root/protocol/schema

conforms() {
  local released
  for released in "$release"/schema/*.fbs; do
    "$flatc" --no-warnings --conform "$released" "$1/$(basename "$released")" || return 1
  done
}

# A reserved field of a struct may since have been given a name.
without_zeros() {
  jq --sort-keys 'walk(if type == "object" then with_entries(select(.value != 0)) else . end)'
}

# `--conform` misses a field that was deleted, and cannot see one that the code has stopped reading or writing.
carries_all() {
  local packet
  for packet in "$release"/packets/*.bin; do
    without_zeros <"${packet%.bin}.json" >expected
    reading "$1/message.fbs" "$packet" | without_zeros | diff expected - || return 1
    # From protocol 2, Samples are no message by themselves. Those in the host's packet have the same fields.
    if [[ $(jq -r .body_type expected) == Samples ]]; then
      if "$build/tests/bin/reencode" "$release/game.hgame" "$packet" >again 2>said; then return 1; fi
      grep -q unknown_message said || return 1
      continue
    fi
    "$build/tests/bin/reencode" "$release/game.hgame" "$packet" >again || return 1
    reading "$release/schema/message.fbs" again | without_zeros | diff expected - || return 1
  done
}

conforms "$schemas" || fail "a schema does not conform"
carries_all "$schemas" || fail "a stored packet reads differently"
grep -v '///' "$release/schema/message.fbs" | grep -oP '\w+(?=: [^;]* \(id:)' | while read -r field; do
  # Only a game of over 256 weapons can set it, so codec_test.cpp covers it.
  [[ $field != weapon_high ]] || continue
  grep -qs "\"$field\":" "$release"/packets/*.json || fail "no stored packet has the field $field"
done

catches "a changed type" "field: .*health" conforms "$(altered "$schemas" message.fbs 's/health: float \(id/health: int (id/')"
deleted=$(altered "$schemas" message.fbs '/claim: Claim/d')
catches "a deleted field" claim carries_all "$deleted"
