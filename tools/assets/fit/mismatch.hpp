#pragma once

#include "tools/assets/fit/boxes.hpp"
#include "tools/assets/fit/limits.hpp"
#include "tools/assets/rig_file.hpp"

namespace hantei {

[[nodiscard]] ModelFigures figures_of(const Character& character);

/// Names the bone that is furthest from where the rig has it, or else the one that is turned most. Empty if
/// the character has the rig's skeleton.
[[nodiscard]] std::optional<std::string> misplaced_bone(const RiggedCharacter& rigged);

struct RigMatch {
    /// The character with the rig on it, at the size that the model has.
    RiggedCharacter rigged;
    ClipExtremes extremes;
    /// Each way in which the model is not the one that the rig is for, in a few words.
    std::vector<std::string> mismatches;
    /// What would be a mismatch, were it known how the rig was fitted.
    std::vector<std::string> doubts;
};

/// Compares the model's bones with the rig's, its skin and the meshes of its boxes with what the fit
/// recorded, and its clips with the limits. An edit to the parts is no mismatch. A bone that the model lacks
/// is an error.
[[nodiscard]] Result<RigMatch> match_rig(const Character& character, const RigFile& file,
                                         std::span<const BoxMesh> boxes = {});

}  // namespace hantei
