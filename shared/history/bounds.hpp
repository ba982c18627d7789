#pragma once

#include <array>

#include "shared/rig/pose.hpp"

// The bounding volumes that the SIMD broad phase reads. They only cull, so they cannot change a verdict.

namespace hantei {

/// The widest SIMD vector in use, in 32-bit lanes. Every array that SIMD code reads is padded to it.
inline constexpr std::size_t max_lanes = 16;
static_assert(max_capsules_per_rig % max_lanes == 0);

/// The size of an upright cylinder in root space, centred `RigBounds::height` above the root.
struct Extent {
    float radius = 0, half_height = 0;
};

/// A rig's sizes, precomputed for culling. Lengths are in steps of `step_m`, the unit of its capsule ends.
struct RigBounds {
    explicit RigBounds(const Rig& rig);

    double step_m;
    /// Converts position steps to end steps, once it is divided by a pose's `scale`.
    float steps_per_position_step;
    std::size_t capsules;
    bool has_boxes;
    /// Whether it has boxes or armour.
    bool has_solids;
    PartBits armour;
    /// The height of the bounding cylinder's centre above the root.
    float height = 0;
    /// Around the boxes that follow no bone.
    Extent boxes;
    /// For each box that follows one, the distance from its centre to a corner.
    FixedVector<float, max_boxes_per_rig> box_corners;
    /// How far from the root most poses stay.
    float usual_reach = 0;
    /// For poses in the form `bones`: how many there are, how far turns can take a part from the cylinder's
    /// centre, and the unit of their offsets.
    std::size_t bones;
    float reach_by_turns = 0, offset_step = 0;
    /// Each capsule's radius, rounded up, and its layers. Past the last capsule, the layers are zero.
    std::array<float, max_capsules_per_rig> radii{};
    std::array<LayerMask, max_capsules_per_rig> layers{};
};

/// The bounding cylinders of sixteen rings in one tick, in steps of position. A cylinder stands upright over
/// its root and is widened by the root's tilt, so a blend of two samples lies within the blend of their
/// cylinders however the body turns.
struct alignas(64) CylinderBlock {
    /// A negative radius marks a lane without a sample.
    static constexpr float no_sample = -1, withheld = -2;

    std::array<float, max_lanes> x, z, radius;
    // These come last, because the scan's first pass does not read them.
    std::array<float, max_lanes> y, half_height;
};

/// Writes the pose's cylinder into one lane of the block. The form must be `ends`, or `bones`, which gives a
/// cylinder that holds the pose however its bones are turned.
void set_cylinder(CylinderBlock& block, std::size_t lane, const PoseView& pose, const RigBounds& rig);

}  // namespace hantei
