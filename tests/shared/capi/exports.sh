#!/usr/bin/env bash
# exports.sh LIBRARY HEADER_FOLDER: the library exports exactly the functions that its headers declare.
set -euo pipefail
diff <(cat "$2"/*.h | grep -oP '^HANTEI_API .*?\K\bhantei_\w+(?=\()' | sort) \
  <(nm --dynamic --defined-only --format=just-symbols "$1" | sort)
[[ $(objdump --private-headers "$1" | awk '$1 == "SONAME" { print $2 }') == libhantei.so.0 ]]

# Its own operator new is sound only while no C++ but Highway's dispatcher comes from outside.
if nm --dynamic --undefined-only --format=just-symbols "$1" | grep '^_Z' | grep -v '^_ZN3hwy'; then exit 1; fi
