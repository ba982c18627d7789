#!/usr/bin/env bash
# Every released type and member of the C# binding is still there, with its signature.
# shellcheck source=tests/compat/common.sh
source "$(dirname "$0")/common.sh"

kept() {
  members "$1" >now
  comm -23 "$release/csharp.txt" now >gone && ! grep . gone
}

binding=$root/bindings/unity/Runtime
kept "$binding" || fail "these were released, and have changed or gone"
catches "a renamed member" "Stale = 8" kept "$(altered "$binding" Enums.cs 's/Stale = 8/Old = 8/')"
