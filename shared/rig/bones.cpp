#include "shared/rig/bones.hpp"

#include "shared/geometry/quaternion.hpp"

namespace hantei {

void ends_from_bones(const Rig& rig, std::span<const BoneTransform> bones, std::span<CapsuleEnds> ends) {
    const auto place = [bones](const Anchor& anchor, const Vec3& unbound) {
        return anchor.bone == no_bone ? unbound : bones[anchor.bone].carry(anchor.offset_m);
    };
    for (std::size_t i = 0; i < rig.capsules.size(); ++i) {
        const RigCapsule& capsule = rig.capsules[i];
        ends[i] = {place(capsule.anchor_a, capsule.a), place(capsule.anchor_b, capsule.b)};
    }
    std::size_t row = rig.capsules.size();
    for (const RigBox& box : rig.boxes) {
        if (!box.follows_bone() || row == ends.size()) continue;
        // The bone's rotation now, after undoing its rotation at rest.
        const Quat turn =
            product(bones[box.anchor.bone].rotation, conjugate(rig.bones[box.anchor.bone].rotation));
        const Vec3 axis{turn.x, turn.y, turn.z};
        const double norm = std::sqrt(length_squared(axis) + turn.w * turn.w);
        ends[row++] = {place(box.anchor, box.shape.centre), axis / (turn.w < 0 ? -norm : norm)};
    }
}

BoneTransform in_root_space(const BoneTransform& bone, const Transform& root) {
    return {basis_of(root.rotation).to_local(bone.position - root.position) / root.scale,
            product(conjugate(root.rotation), bone.rotation), bone.stretch};
}

}  // namespace hantei
