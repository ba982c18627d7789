#pragma once

#include "tools/assets/fit/fit.hpp"

namespace hantei {

/// How a rig was fitted. Paths are as seen from the rig's own file.
struct RigSource {
    std::string model;
    CharacterOptions options;
    FitSettings settings;
};

/// A rig.toml, with comments for whoever edits it. Lengths are rounded to 0.1 mm.
[[nodiscard]] std::string rig_text(const FittedRig& fitted, const Character& character,
                                   const RigSource& source);

struct Refit {
    std::string text;
    /// The user's changes that were kept, such as "head.radius_m".
    std::vector<std::string> edits;
    /// Some bone has another index than in the earlier file.
    bool has_renumbered_bones = false;
};

/// The same, with the changes that the user made to the rig file at `path`, whose contents are `earlier`. It
/// is an error if that file does not record what its fit wrote, or if the changes do not suit the new rig.
[[nodiscard]] Result<Refit> refitted_text(FittedRig fitted, const Character& character,
                                          const RigSource& source, std::string_view earlier,
                                          const std::string& path);

}  // namespace hantei
