#pragma once

#include "tools/assets/character/rigged.hpp"

namespace hantei {

/// The furthest that any clip goes in one respect.
struct ClipExtreme {
    double value = 0;
    /// The clip that goes so far, or empty if none goes further than the rest pose.
    std::string clip;
};

/// What a character's clips do to a rig, in the terms of its limits.
struct ClipExtremes {
    /// Only a clip that walks or runs counts for the speed.
    ClipExtreme speed_mps, joint_speed_mps, reach_m, min_bone_share{1}, max_bone_share{1};
    double rest_reach_m = 0;
    /// For each clip, how fast it carries the body over the ground.
    std::vector<double> clip_speeds_mps;
    /// False if no clip has two frames.
    bool moves = false;
};

[[nodiscard]] ClipExtremes clip_extremes(const RiggedCharacter& rigged);

/// Gives the rig a reach and limits that admit all of the clips, with room to blend between them.
void set_limits(Rig& rig, const ClipExtremes& most);

}  // namespace hantei
