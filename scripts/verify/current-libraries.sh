#!/usr/bin/env bash
# Builds and tests the whole project against conda-forge's newest Asio, FlatBuffers, spdlog, GLM, Catch2,
# libmicrohttpd and libcurl. It needs micromamba.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh
need build test

prefix=$PWD/build/current-libraries/prefix
build=build/current-libraries/build
from_conda_forge "$prefix" asio flatbuffers spdlog glm 'catch2>=3' libmicrohttpd libcurl
micromamba list --prefix "$prefix" | grep -E '^ *(asio|catch2|flatbuffers|fmt|glm|libcurl|libmicrohttpd|spdlog) '

# Those binaries need the newer C++ runtime that lies beside them.
cmake --preset release -B "$build" --log-level=WARNING -DCMAKE_PREFIX_PATH="$prefix" -DHANTEI_PRECOMPILE=OFF \
  -DCMAKE_EXE_LINKER_FLAGS="-L$prefix/lib -Wl,-rpath,$prefix/lib"
for found in HANTEI_ASIO_INCLUDE HANTEI_FLATBUFFERS_INCLUDE HANTEI_FLATC spdlog_DIR glm_DIR Catch2_DIR \
  curl_PREFIX microhttpd_PREFIX; do
  if ! grep -q "^$found:[A-Z]*=$prefix" "$build/CMakeCache.txt"; then
    echo "$found is not conda-forge's" >&2
    exit 1
  fi
done
cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" -- -k 0
ctest --test-dir "$build" --parallel "$(nproc)" --output-on-failure --no-tests=error
