#!/usr/bin/env bash
# The library exports every released function, with the same types. Only a struct that may grow has grown.
# shellcheck source=tests/compat/common.sh
source "$(dirname "$0")/common.sh"
headers=$root/shared/include

compatible() {
  outline "$1"
  abidiff --no-added-syms --no-architecture --leaf-changes-only "$release/libhantei.abi" outline.so >changes ||
    awk -f "$root/tests/compat/growth.awk" changes
}

compatible "$headers" || fail "the C interface has changed"
# Its symbols alone: a build's own debug information may be partial.
strip --strip-debug "$build/lib/libhantei.so" -o library.so
abidiff --no-added-syms --no-architecture "$release/libhantei.abi" library.so ||
  fail "the library lacks a function, or has another SONAME"

breaks() { catches "$1" "$2" compatible "$(altered "$headers" "hantei/$3" "$4")"; }
breaks "a removed function" hantei_game_open game.h '/hantei_game_open\(/d'
breaks "a changed argument" hantei_host_open_tick host.h 's/int64_t tick/int32_t tick/'
breaks "a changed field" hantei_filter scene.h 's/uint32_t layers;/float layers;/'
breaks "a field put before others" hantei_attack verdict.h 's/hantei_claim claim;/uint64_t added; &/'
breaks "growth of a struct in an array" hantei_bone pose.h 's/hantei_vec3 stretch;/& double added;/'
breaks "reserved bytes that outgrow their struct" hantei_scene_hit scene.h 's/uint8_t reserved\[9\];/uint8_t reserved[19];/'
compatible "$(altered "$headers" hantei/host.h 's/^\} hantei_relay_def;/uint64_t added; &/')" ||
  fail "a field at the end of a definition must be allowed"
