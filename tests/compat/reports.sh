#!/usr/bin/env bash
# Every key of the release's JSON reports is still written, and every column of its CSV is in its place.
# shellcheck source=tests/compat/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=tests/compat/reports/keys.sh
source "$root/tests/compat/reports/keys.sh"

kept() {
  comm -23 "$root/tests/compat/reports/$(basename "$release").txt" "$1" >gone && ! grep . gone
}

write_reports
report_keys >now
kept now || fail "these keys were released, and have changed or gone"

sed -i 's/"seen_hits":/"hits_seen":/' sim*.json
report_keys >renamed
catches "a renamed key" "sim seen_hits" kept renamed
