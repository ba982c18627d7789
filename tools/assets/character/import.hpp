#pragma once

#include "tools/assets/character/character.hpp"
#include "tools/assets/mesh.hpp"

namespace hantei {

struct CharacterOptions {
    /// Metres per unit, and the axis that is up. By default what the file says.
    std::optional<double> scale;
    std::optional<UpAxis> up;
    /// Meshes to leave out and to keep, by name, where * stands for any text. `keep` wins. By default
    /// weapons, capes and whatever a hand holds are left out. A pattern that matches nothing is an error.
    std::vector<std::string> leave_out, keep;
};

/// Reads a glTF, GLB, FBX or OBJ file. An error begins with the path.
[[nodiscard]] Result<Character> import_character(const std::string& path,
                                                 const CharacterOptions& options = {});

}  // namespace hantei
