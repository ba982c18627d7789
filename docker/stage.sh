#!/usr/bin/env bash
# docker/stage.sh FOLDER TARGET...: builds programs, leaves all that is built in FOLDER/files, and lists the
# Debian packages that it needs to run in FOLDER/packages.
set -euo pipefail
shopt -s nullglob
folder=$1

cmake --build --preset release --parallel "$(nproc)" --target "${@:2}"
install --strip -D -t "$folder/files/bin" build/release/bin/*
for library in build/release/lib/libhantei.so.?; do install --strip -D -t "$folder/files/lib" "$library"; done
find "$folder/files" -type f -exec objdump -p {} + | awk '$1 == "NEEDED" && $2 !~ /^libhantei/ { print "*/" $2 }' |
  sort -u | xargs dpkg --search | cut -d : -f 1 | sort -u >"$folder/packages"
