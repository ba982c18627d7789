#pragma once

#include <optional>

#include "tools/assets/character/rigged.hpp"

namespace hantei {

/// Limits that admit all of a character's clips, with room to blend between them.
struct ClipLimits {
    RigLimits limits;
    double reach_m = Rig{}.reach_m;
    /// The clip that gives `speed_mps`. Without one that walks or runs, the speed is the default.
    std::optional<std::size_t> fastest_clip;
};

[[nodiscard]] ClipLimits limits_from_clips(const RiggedCharacter& rigged);

}  // namespace hantei
