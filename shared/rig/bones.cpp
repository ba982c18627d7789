#include "shared/rig/bones.hpp"

namespace hantei {
namespace {

/// The rotation `q` as seen from `frame`. Its length is the product of theirs.
Quat relative(const Quat& q, const Quat& frame) {
    const Vec3 u{-frame.x, -frame.y, -frame.z}, v{q.x, q.y, q.z};
    const Vec3 axis = v * frame.w + u * q.w + cross(u, v);
    return {axis.x, axis.y, axis.z, frame.w * q.w - dot(u, v)};
}

}  // namespace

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
        const Quat now = bones[box.anchor.bone].rotation, rest = rig.bones[box.anchor.bone].rotation;
        const Quat turn = relative({-rest.x, -rest.y, -rest.z, rest.w}, {-now.x, -now.y, -now.z, now.w});
        const Vec3 axis{turn.x, turn.y, turn.z};
        const double norm = std::sqrt(length_squared(axis) + turn.w * turn.w);
        ends[row++] = {place(box.anchor, box.shape.centre), axis / (turn.w < 0 ? -norm : norm)};
    }
}

BoneTransform in_root_space(const BoneTransform& bone, const Transform& root) {
    return {basis_of(root.rotation).to_local(bone.position - root.position) / root.scale,
            relative(bone.rotation, root.rotation), bone.stretch};
}

}  // namespace hantei
