#pragma once

#include "tools/assets/character/rigged.hpp"

namespace hantei {

struct ClipFrame {
    double time_s = 0;
    std::vector<CapsuleEnds> ends;
};

/// The mean of its ends, or the root if it has none.
[[nodiscard]] Vec3 middle_of(const ClipFrame& frame);

/// The capsules at each of a clip's keys, and at least 60 times a second. There is always one frame.
[[nodiscard]] std::vector<ClipFrame> trace_clip(const RiggedCharacter& rigged, const AnimationClip& clip);

/// How fast and which way the clip carries the body. For one that runs on the spot, that is how the body
/// moves relative to whatever of it touches the ground.
[[nodiscard]] Vec3 ground_velocity_mps(const Rig& rig, const std::vector<ClipFrame>& frames);

}  // namespace hantei
