#!/usr/bin/env bash
# The golden match gives the same hash on every platform, and the Windows DLL plays against the Linux server.
# Arguments choose the platforms. It also leaves a Unity package with both libraries in build/platforms/unity.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh
need build platforms

work=$PWD/build/platforms
game=$PWD/build/release/share/hantei/arena.hgame
read -r verdicts stored <<<"$(tail -n 1 tests/system/golden/hashes.txt)"
export WINEPREFIX=$work/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree=;mshtml='
mkdir -p "$work"

# quietly NAME COMMAND...: shows the command's output only if it fails.
quietly() {
  "${@:2}" >"$work/$1.log" 2>&1 || {
    tail -n 40 "$work/$1.log" >&2
    return 1
  }
}

# build NAME FLAGS CMAKE_ARGUMENT...: the library alone, with the golden match and the examples.
build() {
  quietly "$1" cmake -B "$work/$1" -G Ninja -DHANTEI_BUILD_PROGRAMS=OFF -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_CXX_FLAGS_RELEASE="$2 -DNDEBUG" -DHANTEI_PRECOMPILE=ON "${@:3}" &&
    quietly "$1" cmake --build "$work/$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
}

# build_static NAME FLAGS TRIPLET CMAKE_ARGUMENT...: the same, with its dependencies linked in.
build_static() {
  quietly "$1" scripts/static-dependencies.sh "$3" "$work/dependencies/$3" &&
    build "$1" "$2" --toolchain "$PWD/cmake/toolchain.cmake" -DHANTEI_TRIPLET="$3" \
      -DHANTEI_DEPENDENCIES="$work/dependencies/$3" "${@:4}"
}

# agrees COMMAND...: it prints the hash that the release build gives.
agrees() {
  local hash
  hash=$("$@" | tr -d '\r') && echo "$hash" && [[ $hash == "$native" ]]
}

check() {
  local golden=$work/$1/tests/bin/hantei-golden unity=-DHANTEI_UNITY_FOLDER=$work/unity
  case $1 in
    targets) agrees build/release/tests/bin/hantei-golden "$game" "$verdicts" --every-target ;;
    gcc-O0) build "$1" -O0 -DCMAKE_CXX_COMPILER=g++ -DHANTEI_PRECOMPILE=OFF && agrees "$golden" "$game" "$verdicts" ;;
    gcc-O3)
      build_static "$1" -O3 "$(gcc -dumpmachine)" "$unity" && agrees "$golden" "$game" "$verdicts" &&
        tests/shared/capi/glibc.sh "$work/$1/lib/libhantei.so"
      ;;
    clang-O0) build "$1" -O0 -DCMAKE_CXX_COMPILER=clang++ && agrees "$golden" "$game" "$verdicts" ;;
    # With all of this CPU's instructions on offer, fused multiply-add among them.
    clang-O3) build "$1" "-O3 -march=native" -DCMAKE_CXX_COMPILER=clang++ && agrees "$golden" "$game" "$verdicts" ;;
    aarch64)
      build_static "$1" -O2 aarch64-linux-gnu &&
        agrees qemu-aarch64 -cpu cortex-a72 -L /usr/aarch64-linux-gnu "$golden" "$game" "$verdicts"
      ;;
    windows)
      build_static "$1" -O2 x86_64-w64-mingw32 "$unity" -DHANTEI_PRECOMPILE=OFF &&
        agrees wine "$golden.exe" "$game" "$verdicts" &&
        tests/system/examples/with_server.sh build/release player wine "$work/$1/bin/predicting_client.exe"
      ;;
    *) echo "There is no platform '$1'" >&2 && false ;;
  esac
}

quietly native cmake --build build/release --target hantei-golden
native=$(build/release/tests/bin/hantei-golden "$game" "$verdicts")
echo "The release build gives $native, and $stored is stored"
failed=()
[[ $native == "$stored" ]] || failed+=(stored)

(($# > 0)) || set -- targets gcc-O0 gcc-O3 clang-O0 clang-O3 aarch64 windows
for platform in "$@"; do
  echo "-- $platform"
  check "$platform" || failed+=("$platform")
done
if ((${#failed[@]} > 0)); then
  echo "Failed: ${failed[*]}" >&2
  exit 1
fi
