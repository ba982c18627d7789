#!/usr/bin/env bash
# Every function of the C API is called by the C++ wrapper, the C# binding and the Godot add-on, but for those listed.
set -euo pipefail
cd "$(dirname "$0")/../.."
export LC_ALL=C

declared=$(cat shared/include/hantei/*.h | grep -oP '^HANTEI_API .*?\K\bhantei_\w+(?=\()' | sort)
wrapper=$(sed 's|//.*||' shared/include/hantei/hantei.hpp)
csharp=$(find bindings/unity/Runtime -name '*.cs' ! -name Native.cs -exec sed 's|//.*||' {} +)
godot=$(sed 's|//.*||' bindings/godot/native/*)

# lacks_only BINDING SOURCE [NAME...]: the source uses every function but exactly these, named without "hantei_".
lacks_only() {
  diff --label "the exceptions" --label "what $1 lacks" --unified=0 <(printf '%s\n' "${@:3}" | sed '/^$/d' | sort) \
    <(comm -23 <(echo "$declared") <(grep -oP '\bhantei_\w+' <<<"$2" | sort -u) | sed 's/^hantei_//')
}

lacks_only "the wrapper" "$wrapper"

# Both are short for hantei_game_create, which Game's constructor and Game.Open call so as to take a log.
lacks_only "C#" "$csharp" game_load game_open

# docs/godot.md admits these.
not_in_godot=(
  # Sidecar relaying, and clients that have no Hantei code.
  client_feed host_add_player host_remove_player host_relay host_charge host_commit
  # Standalone posing.
  client_pose client_remove
  # Tokens are for a backend to make.
  token_def_init token_mint
  # Godot has its own geometry, files and log, and the add-on poses by bones.
  capsule_to_capsule capsule_to_plane capsule_raycast capsule_from_unity game_def_init game_create game_open
  pose_from_bones
  # HanteiGame has the lists of names, and plugin.cfg the version.
  game_find game_find_bone game_find_part version
)
lacks_only "the Godot add-on" "$godot" "${not_in_godot[@]}"

# The deliberate break.
if said=$(lacks_only "the wrapper" "${wrapper//hantei_host_tally/}") || [[ $said != *+host_tally* ]]; then
  echo "the guard missed a call that the wrapper lacks" >&2
  exit 1
fi
