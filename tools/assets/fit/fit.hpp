#pragma once

#include <functional>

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
};

/// Fits capsules to the poses that `split_poses` allows, and takes the limits from every clip. The same
/// character gives the same rig. `progress` is told the share of the work that is done. The caller adds the
/// model's name to an error.
[[nodiscard]] Result<FittedRig> fit_rig(
    const Character& character, const FitSettings& settings = {},
    const std::function<void(double)>& progress = [](double) {});

}  // namespace hantei
