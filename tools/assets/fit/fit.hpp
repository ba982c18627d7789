#pragma once

#include <functional>

#include "tools/assets/fit/anatomy.hpp"
#include "tools/assets/fit/limits.hpp"

namespace hantei {

struct FitOptions {
    /// In the damage set, from 1 to `max_capsules_per_set`. A model of very few triangles may get fewer.
    std::size_t capsules = 19;
    /// For each of `default_groups`, what the radii in the damage set are multiplied by after the fit.
    std::array<double, default_groups.size()> inflate{1, 1, 1, 1};
    /// Is told the share of the work that is done.
    std::function<void(double)> progress = [](double) {};
};

struct FittedRig {
    /// It has the sets "damage" and "hazard", and no name. Groups index `default_groups`.
    Rig rig;
    /// The other bones that move the skin, for whoever edits the rig.
    std::vector<RigBone> spare_bones;
    /// The name of the clip that gives `speed_mps`, if any does.
    std::string fastest_clip;
};

/// Fits capsules to the poses that `split_poses` allows, and takes the limits from every clip. The same
/// character gives the same rig. The caller adds the model's name to an error.
[[nodiscard]] Result<FittedRig> fit_rig(const Character& character, const FitOptions& options = {});

}  // namespace hantei
