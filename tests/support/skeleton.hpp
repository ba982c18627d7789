#pragma once

#include "shared/geometry/quaternion.hpp"
#include "shared/rig/skeleton.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/scene.hpp"

// A rig with a skeleton, and poses of it by its bones.

namespace hantei::test {

/// A trunk of three bones with two limbs of three, a capsule along each bone, and a box on the last. The
/// bones' own axes are turned every which way, as a model's are. `size` is about half its height, in metres.
[[nodiscard]] inline Rig jointed_rig(double precision_m = 0.01, double size = 1) {
    Dice dice(11);
    Rig rig = rig_of("jointed", {});
    rig.reach_m = 3.9 * size;
    const auto add = [&](std::uint8_t parent, const Vec3& from, const Vec3& to) {
        const auto index = static_cast<std::uint8_t>(rig.bones.size());
        rig.bones.push_back({std::to_string(index), from * size, normalised(dice.quaternion()), parent});
        RigCapsule capsule = bone(std::to_string(index), torso_group, 0.1, from * size, to * size);
        capsule.anchor_a = {index, Vec3(0)};
        capsule.anchor_b = {index, basis_of(rig.bones[index].rotation).to_local((to - from) * size)};
        rig.capsules.push_back(capsule);
    };
    add(no_bone, {0, 0.9, 0}, {0, 1.2, 0});
    add(0, {0, 1.2, 0}, {0, 1.5, 0});
    add(1, {0, 1.5, 0}, {0, 1.75, 0});
    for (const double x : {0.2, -0.2}) {
        add(1, {x, 1.45, 0}, {x, 1.05, 0});
        add(static_cast<std::uint8_t>(rig.bones.size() - 1), {x, 1.05, 0}, {x, 0.65, 0});
        add(static_cast<std::uint8_t>(rig.bones.size() - 1), {x, 0.65, 0}, {x, 0.5, 0});
    }
    rig.sets[0].count = static_cast<std::uint8_t>(rig.capsules.size());
    rig.eye = 2;
    rig.boxes = {{.shape = {rig.bones[8].position, {}, Vec3(0.3, 0.3, 0.02) * size}, .anchor = {8, Vec3(0)}}};
    set_precision(rig, precision_m);
    return rig;
}

/// Bends each joint by a quaternion whose vector part is up to `bend` long, and moves it up to `slide_m`.
[[nodiscard]] inline std::vector<BoneTransform> bent_bones(const Rig& rig, Dice& dice, double bend,
                                                           double slide_m = 0) {
    std::vector<BoneTransform> bones;
    std::vector<Quat> turns;
    for (const RigBone& bone : rig.bones) {
        const bool is_root = bone.parent == no_bone;
        const Quat above = is_root ? Quat{} : turns[bone.parent];
        const Vec3 axis = dice.point(bend),
                   offset = bone.position - (is_root ? Vec3(0) : rig.bones[bone.parent].position);
        turns.push_back(normalised(product(above, {axis.x, axis.y, axis.z, 1})));
        bones.push_back({(is_root ? Vec3(0) : bones[bone.parent].position) +
                             basis_of(above).to_world(offset + dice.point(slide_m)),
                         product(turns.back(), bone.rotation)});
    }
    return bones;
}

/// As the C API makes it of a game's bones.
[[nodiscard]] inline Pose pose_by_bones(std::span<const Rig> rigs, const PoseHead& state,
                                        const Transform& root, std::span<const BoneTransform> bones,
                                        const PartBits& off = {}) {
    const Rig& rig = rigs[state.rig];
    std::vector<CapsuleEnds> ends(posed_parts(rig));
    ends_from_bones(rig, bones, ends);
    auto pose = quantise(state, root, ends, rigs, off);
    if (!pose) throw std::invalid_argument(describe(pose.error()));
    set_bones(*pose, rig, bones);
    return *pose;
}

}  // namespace hantei::test
