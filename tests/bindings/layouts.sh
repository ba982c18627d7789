#!/usr/bin/env bash
# layouts.sh LAYOUTS_PROGRAM C_COMPILER: the C# binding matches the C headers, and leaves out no function.
set -euo pipefail
root=$(dirname "$0")/../..

assertions=$(mono "$1")
(($(grep -c offsetof <<<"$assertions") > 150))
"$2" -std=c11 -fsyntax-only -Werror -Wmissing-field-initializers -I "$root/shared/include" -x c - <<<"$assertions"

# These two are short for hantei_game_create.
diff <(cat "$root"/shared/include/hantei/*.h | grep -oP '^HANTEI_API .*?\K\bhantei_\w+(?=\()' |
  grep -vxE 'hantei_game_(load|open)' | sort) \
  <(grep -oP 'extern .*?\K\bhantei_\w+' "$root/bindings/unity/Runtime/Native.cs" | sort)
