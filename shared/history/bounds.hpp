#pragma once

#include <array>

#include "shared/rig/pose.hpp"

// What the vector code reads. All of it serves only to reject, so none of it can change a verdict.

namespace hantei {

/// The widest vector in use, in 32-bit lanes. Whatever vector code reads is padded to it.
inline constexpr std::size_t max_lanes = 16;
static_assert(max_capsules_per_rig % max_lanes == 0);

/// A rig's sizes, in the steps of its ends.
struct RigBounds {
    explicit RigBounds(const Rig& rig);

    double step_m;
    std::size_t capsules;
    bool has_boxes;
    /// Of the bounding sphere's centre, above the root.
    float height = 0;
    /// From that centre to the furthest corner of a box.
    float box_reach = 0;
    /// Rounded up. Past the last capsule, the layers are zero.
    std::array<float, max_capsules_per_rig> radii{};
    std::array<LayerMask, max_capsules_per_rig> layers{};
};

/// The bounding spheres of sixteen rings in one tick, in steps of position. A sphere stands straight above
/// its root and is widened by the root's tilt, so a blend of two samples lies within the blend of their
/// spheres however the body turns.
struct alignas(64) SphereBlock {
    static constexpr float no_sample = -1;

    std::array<std::int32_t, max_lanes> x, z;
    std::array<float, max_lanes> radius;
    /// Last, because the first pass over a crowd leaves it unread.
    std::array<std::int32_t, max_lanes> y;
};

/// Writes the pose's sphere into one lane of the block.
void set_sphere(SphereBlock& block, std::size_t lane, const PoseView& pose, const RigBounds& rig);

}  // namespace hantei
