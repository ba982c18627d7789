#!/usr/bin/env bash
# static-dependencies.sh TRIPLET PREFIX: builds what libhantei needs for that platform from Debian's source
# packages, as static libraries, so that the result needs no other file. cmake/toolchain.cmake uses PREFIX.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
triplet=${1:?usage: static-dependencies.sh TRIPLET PREFIX}
prefix=$(realpath -m "${2:?usage: static-dependencies.sh TRIPLET PREFIX}")
sources=$root/build/debian-sources
[[ ! -e $prefix/complete ]] || exit 0

# Apt gets lists of its own here, so the system needs no deb-src line and is not changed.
fetch_sources() (
  rm -rf "$sources"
  mkdir -p "$sources/lists/partial"
  cd "$sources"
  # shellcheck disable=SC2016
  apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Label: Debian' | sort -u >sources.list
  apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD" -o "APT::Sandbox::User=$(id -un)")
  "${apt[@]}" update
  "${apt[@]}" source libsodium highway
  (cd libsodium-*/ && autoreconf --install)
  touch complete
)

build_sodium() (
  mkdir "$prefix/work/sodium"
  cd "$prefix/work/sodium"
  sh "$sources"/libsodium-*/configure --host="$triplet" --prefix="$prefix" --disable-shared --with-pic \
    --disable-ssp --disable-dependency-tracking CFLAGS=-O2
  make -j "$jobs" -C src install
  make install-pkgconfigDATA
)

build_highway() {
  cmake -S "$sources"/highway-*/ -B "$prefix/work/highway" -G Ninja --toolchain "$root/cmake/toolchain.cmake" \
    -DHANTEI_TRIPLET="$triplet" -DHANTEI_DEPENDENCIES="$prefix" -DCMAKE_INSTALL_PREFIX="$prefix" \
    -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_BUILD_TYPE=Release -DCMAKE_POSITION_INDEPENDENT_CODE=ON \
    -DBUILD_TESTING=OFF -DHWY_ENABLE_CONTRIB=OFF -DHWY_ENABLE_EXAMPLES=OFF -DHWY_ENABLE_TESTS=OFF
  cmake --build "$prefix/work/highway" --parallel "$jobs" --target install
}

jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
[[ -e $sources/complete ]] || fetch_sources
rm -rf "$prefix/work"
mkdir -p "$prefix/work" "$prefix/include"
build_sodium
build_highway
# These are headers only, and the same everywhere. A cross compiler must not see the rest of /usr/include.
ln -sfn /usr/include/glm /usr/include/flatbuffers "$prefix/include"
rm -rf "$prefix/work"
touch "$prefix/complete"
