#pragma once

#include <span>

#include "shared/rig/pose.hpp"

namespace hantei {

/// A bone's current transform with all its parents applied, not relative to its parent.
///
/// Importers disagree on where a file's unit goes: the same bone has a scale of 1, 0.01 or 100 in different
/// engines. So a bone's scale at rest plays no part here, and offsets are in metres.
struct BoneTransform {
    Vec3 position{0};
    /// The quaternion need not be normalised, but must not be zero.
    Quat rotation;
    /// The scale along the bone's own axes, relative to its scale at rest. It moves capsule ends and leaves
    /// radii alone.
    Vec3 stretch{1};

    /// A game that hides a limb may scale its bones to nothing, or let them fly off.
    [[nodiscard]] bool is_usable() const {
        const auto [x, y, z, w] = rotation;
        const double norm = x * x + y * y + z * z + w * w;
        return is_finite(position) && is_finite(stretch) && stretch != Vec3(0) && norm > 1e-12 && norm < 1e12;
    }
    [[nodiscard]] Vec3 carry(const Vec3& offset_m) const {
        return position + basis_of(rotation).to_world(offset_m * stretch);
    }
};

[[nodiscard]] inline BoneTransform at_rest(const RigBone& bone) {
    return {bone.position, bone.rotation};
}

/// Fills `ends` from `bones`, one per bone of the rig and in root space before the scale. It has room for the
/// capsules, or for all of `posed_parts`.
void ends_from_bones(const Rig& rig, std::span<const BoneTransform> bones, std::span<CapsuleEnds> ends);

/// Converts a bone from world space to the space of `root`. The root's scale is no part of the bone's
/// stretch.
[[nodiscard]] BoneTransform in_root_space(const BoneTransform& bone, const Transform& root);

}  // namespace hantei
