#pragma once

#include <functional>

#include "tools/assets/fit/boxes.hpp"
#include "tools/assets/fit/limits.hpp"
#include "tools/assets/rig_file.hpp"

namespace hantei {

struct FittedRig {
    /// It has the sets "damage" and "hazard", and no name.
    Rig rig;
    /// What the capsules' `group` indexes.
    std::vector<std::string> groups;
    /// The other bones that move the skin, for whoever edits the rig.
    std::vector<RigBone> spare_bones;
    /// What the rig's limits come from.
    ClipExtremes extremes;
    /// The rig's boxes, as its file has them.
    std::vector<FittedBox> boxes{};
};

/// Fits capsules to the poses that `split_poses` allows, and takes the limits from every clip. The same
/// character gives the same rig. `progress` is told the share of the work that is done. The caller adds the
/// model's name to an error.
[[nodiscard]] Result<FittedRig> fit_rig(
    const Character& character, const FitSettings& settings = {},
    const std::function<void(double)>& progress = [](double) {});

/// Makes sure that the rig lists this bone, as the model now has it. Returns its index.
[[nodiscard]] Result<std::uint8_t> add_bone(const std::string& name, const Character& character,
                                            FittedRig& fitted);

/// Adds a box for each mesh, and widens the limits to admit the boxes in every clip.
[[nodiscard]] Result<void> add_boxes(std::span<const BoxMesh> meshes, const Character& character,
                                     FittedRig& fitted);

}  // namespace hantei
