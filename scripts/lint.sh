#!/usr/bin/env bash
# Lints the files given, or else the whole project.
set -euo pipefail
cd "$(dirname "$0")/.."

if (($# > 0)); then
  files=("$@")
else
  mapfile -t files < <(git ls-files --cached --others --exclude-standard)
fi

# matching REGEX: the chosen files that match and exist.
matching() {
  local file
  for file in "${files[@]}"; do
    if [[ $file =~ $1 && -f $file ]]; then echo "$file"; fi
  done
}

echo "clang-format"
matching '\.(c|h|cpp|hpp)$' | xargs -r clang-format --dry-run --Werror

echo "layers"
matching '\.(cpp|hpp)$' | xargs -r awk -f scripts/layers.awk

echo "shellcheck"
matching '(\.sh|(^|/)run)$' | xargs -r shellcheck --external-sources

echo "npm run lint"
for manifest in $(matching '(^|/)package\.json$'); do
  scripts/npm.sh "$(dirname "$manifest")" lint
done

echo "clang-tidy"
# Release 22 passes over system headers, which makes it several times as fast as Debian's default.
cmake --preset release -B build/lint --log-level=WARNING -DHANTEI_BUILD_BENCH=ON -DCMAKE_CXX_COMPILER=clang++-22 \
  -DHANTEI_WERROR=OFF "-DHANTEI_GODOT=${GODOT:-}" >/dev/null
cmake --build build/lint --target hantei_schemas precompiled_common precompiled_tests ${GODOT:+hantei_godot_header} >/dev/null
# The Godot extension includes a header that only Godot can write, so it is tidied only when $GODOT names one.
matching '\.cpp$' | if [[ -n ${GODOT:-} ]]; then cat; else sed '\|^bindings/godot/|d'; fi |
  xargs -r -n 1 -P "$(nproc)" scripts/tidy.sh build/lint
echo "Lint passed"
