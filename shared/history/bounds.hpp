#pragma once

#include <array>

#include "shared/rig/pose.hpp"

// What the vector code reads. All of it serves only to reject, so none of it can change a verdict.

namespace hantei {

/// The widest vector in use, in 32-bit lanes. Whatever vector code reads is padded to it.
inline constexpr std::size_t max_lanes = 16;
static_assert(max_capsules_per_rig % max_lanes == 0);

/// An upright cylinder in root space, about a point straight above the root.
struct Extent {
    float radius = 0, half_height = 0;
};

/// A rig's sizes, in the steps of its ends.
struct RigBounds {
    explicit RigBounds(const Rig& rig);

    double step_m;
    /// For a pose whose `scale` is one 1024th.
    float steps_per_position_step;
    std::size_t capsules;
    bool has_boxes;
    /// Of the bounding cylinder's centre, above the root.
    float height = 0;
    Extent boxes;
    /// How far from the root most poses stay.
    float usual_reach = 0;
    /// Rounded up. Past the last capsule, the layers are zero.
    std::array<float, max_capsules_per_rig> radii{};
    std::array<LayerMask, max_capsules_per_rig> layers{};
};

/// The bounding cylinders of sixteen rings in one tick, in steps of position. A cylinder stands upright over
/// its root and is widened by the root's tilt, so a blend of two samples lies within the blend of their
/// cylinders however the body turns.
struct alignas(64) CylinderBlock {
    static constexpr float no_sample = -1;

    std::array<float, max_lanes> x, z, radius;
    // Last, because the first pass over a crowd leaves them unread.
    std::array<float, max_lanes> y, half_height;
};

/// Writes the pose's cylinder into one lane of the block.
void set_cylinder(CylinderBlock& block, std::size_t lane, const PoseView& pose, const RigBounds& rig);

}  // namespace hantei
