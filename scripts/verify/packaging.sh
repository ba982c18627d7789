#!/usr/bin/env bash
# From an empty folder, a consumer builds, judges a hit and plays on a server through each way of getting the library.
# FetchContent takes the last commit, not the working tree.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh
need build packaging
root=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

quietly() {
  "$@" >"$scratch/log" 2>&1 || {
    tail -n 40 "$scratch/log" >&2
    return 1
  }
}

# judges_a_hit NAME PROGRAM
judges_a_hit() {
  [[ $("$2" "$prefix/share/hantei/arena.hgame") == "hit entity 2 in the head for 100" ]]
  echo "ok   $1"
}

# plays_on_a_server NAME PROGRAM
plays_on_a_server() {
  quietly "$root/tests/system/examples/with_server.sh" "$prefix" player "$2"
  grep -q '^confirmed' "$scratch/log"
  echo "ok   $1, from C, against the tarball's server"
}

# consumer NAME TARGET LINES CMAKE_ARGUMENT...: a project that gets Hantei by these lines and links the target.
consumer() {
  mkdir "$1"
  cat >"$1/CMakeLists.txt" <<TEXT
cmake_minimum_required(VERSION 3.21)
project(game C CXX)
$3
add_executable(game ../embedded_match.cpp)
target_link_libraries(game PRIVATE $2)
add_executable(player ../predicting_client.c)
target_link_libraries(player PRIVATE $2)
TEXT
  quietly cmake -S "$1" -B "$1/build" -G Ninja "${@:4}"
  quietly cmake --build "$1/build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
  judges_a_hit "$1" "$1/build/game"
  plays_on_a_server "$1" "$1/build/player"
}

quietly cmake --build build/release --target hantei_static
cd "$scratch"
cp "$root/examples/cpp/embedded_match.cpp" "$root/examples/c/predicting_client.c" .
quietly cpack --config "$root/build/release/CPackConfig.cmake" -G TGZ -B packages

# The tarball is what `cmake --install` writes, moved to a place that the build never knew.
prefix=$scratch/unpacked
mkdir "$prefix"
tar -xf packages/hantei-*.tar.gz -C "$prefix" --strip-components 1
[[ -f $prefix/share/hantei/schema/message.fbs ]]
if grep -rlF "$root" "$prefix"; then
  echo "These files name the checkout" >&2
  exit 1
fi
bytes=$(stat --dereference --format %s "$prefix/lib/libhantei.so")
((bytes < 2000000)) || { echo "The stripped library has $bytes bytes, which is over 2 MB" >&2 && exit 1; }
echo "ok   the stripped library has $bytes bytes"

consumer find_package hantei::hantei 'find_package(hantei 0.1 REQUIRED)' -DCMAKE_PREFIX_PATH="$prefix"
consumer find_package_static hantei::static 'find_package(hantei REQUIRED COMPONENTS static)' \
  -DCMAKE_PREFIX_PATH="$prefix"

export PKG_CONFIG_PATH=$prefix/lib/pkgconfig
read -r -a flags <<<"$(pkg-config --cflags --libs hantei)"
c++ embedded_match.cpp "${flags[@]}" -Wl,-rpath,"$prefix/lib" -o with_pkg_config
judges_a_hit pkg-config ./with_pkg_config
read -r -a flags <<<"$(pkg-config --cflags --libs --static hantei)"
cc predicting_client.c "${flags[@]/#-lhantei/-l:libhantei.a}" -o static_c
plays_on_a_server "pkg-config, static" ./static_c

# Each package that only the programs need is made impossible to find.
hidden=()
for package in assimp Catch2 CLI11 meshoptimizer nlohmann_json spdlog tomlplusplus; do
  hidden+=("-DCMAKE_DISABLE_FIND_PACKAGE_$package=ON")
done
consumer FetchContent hantei::hantei "include(FetchContent)
FetchContent_Declare(hantei GIT_REPOSITORY file://$root GIT_TAG $(git -C "$root" rev-parse HEAD))
FetchContent_MakeAvailable(hantei)" "${hidden[@]}"
if grep -iE '^\w*(asio|zstd|npm)' FetchContent/build/CMakeCache.txt; then
  echo "The library alone looked for what only the programs need" >&2
  exit 1
fi
