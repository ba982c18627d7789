#!/usr/bin/env bash
# Every released constant has its value, and every released flag, route and metric is still there.
# shellcheck source=tests/compat/common.sh
source "$(dirname "$0")/common.sh"

kept() {
  names "$1" | sort -u >now
  comm -23 "$release/names.txt" now >gone && ! grep . gone
}

kept "$root/shared/include" || fail "these were released, and have changed or gone"
catches "a renumbered constant" HANTEI_FULL \
  kept "$(altered "$root/shared/include" hantei/base.h 's/HANTEI_FULL = 6/HANTEI_FULL = 9/')"
