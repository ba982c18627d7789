#pragma once

#include "tools/assets/character/character.hpp"
#include "tools/assets/character_options.hpp"

namespace hantei {

/// Ignores `options.clips`. The caller adds the model's name to an error.
[[nodiscard]] Result<Character> character_of(Model model, const CharacterOptions& options);

/// Reads a glTF, GLB, VRM, FBX or OBJ file, and the files of its clips. An error begins with a path.
[[nodiscard]] Result<Character> import_character(const std::string& path,
                                                 const CharacterOptions& options = {});

}  // namespace hantei
