#!/usr/bin/env bash
# glibc.sh LIBRARY: the library needs no symbol newer than glibc 2.31, which Steam's runtime has.
set -euo pipefail

# The promise is for builds on Debian 12. A later glibc gives new versions to functions such as fmod.
if (($(getconf GNU_LIBC_VERSION | cut -d . -f 2) > 36)); then
  echo "This system's glibc is newer than 2.36"
  exit 77
fi
needed=$(nm --dynamic --undefined-only --format=just-symbols "$1" | grep '@GLIBC_2\.')
awk -F '@GLIBC_2[.]' 'int($2) > 31 { print "too new:", $0; found = 1 } END { exit found }' <<<"$needed"
