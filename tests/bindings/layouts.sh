#!/usr/bin/env bash
# layouts.sh LAYOUTS_PROGRAM C_COMPILER: the C# binding matches the C headers, and leaves out no function, struct or
# enumerator.
set -euo pipefail
root=$(dirname "$0")/../..

assertions=$(mono "$1")
(($(grep -c offsetof <<<"$assertions") > 150))
"$2" -std=c11 -fsyntax-only -Werror -Wmissing-field-initializers -I "$root/shared/include" -x c - <<<"$assertions"

headers=$(cat "$root"/shared/include/hantei/*.h)
missing=$(comm -23 <(grep -oP '\bHANTEI_\w+(?= = \d)|^} \Khantei_\w+' <<<"$headers" | sort -u) \
  <(grep -oiP '\bhantei_\w+' <<<"$assertions" | sort -u))
[[ -z $missing ]] || { echo "the binding lacks: $missing" >&2 && exit 1; }

# These two are short for hantei_game_create.
diff <(grep -oP '^HANTEI_API .*?\K\bhantei_\w+(?=\()' <<<"$headers" |
  grep -vxE 'hantei_game_(load|open)' | sort) \
  <(grep -oP 'extern .*?\K\bhantei_\w+' "$root/bindings/unity/Runtime/Native.cs" | sort)
