#pragma once

#include "tools/assets/mesh.hpp"

namespace hantei {

/// Puts the bones that match a pattern, and those below them in the same part of the body, in a hit group.
struct GroupRule {
    std::string group, bones;

    friend bool operator==(const GroupRule&, const GroupRule&) = default;
};

/// How a model file becomes a character. In patterns, * stands for any text, and one that matches nothing is
/// an error.
struct CharacterOptions {
    /// Metres per unit, and the axis that is up. By default what the file says.
    std::optional<double> scale;
    std::optional<UpAxis> up;
    /// Patterns of meshes and bones. `keep` wins. By default weapons, capes and whatever a hand holds are
    /// left out. A pattern of `leave_out` that matches a mesh applies to no bone.
    std::vector<std::string> leave_out, keep;
    /// Files, or folders of files, whose clips are added to the model's own.
    std::vector<std::string> clips;
    /// A later rule wins.
    std::vector<GroupRule> groups;
};

}  // namespace hantei
