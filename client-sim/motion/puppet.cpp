#include "client-sim/motion/puppet.hpp"

#include <algorithm>
#include <limits>
#include <string_view>

namespace hantei::sim {
namespace {

constexpr std::size_t pelvis = 0, chest = 1, head = 2;

constexpr std::array<std::array<std::string_view, 3>, limb_count> limb_capsules{{
    {"left_upper_arm", "left_forearm", "left_hand"},
    {"right_upper_arm", "right_forearm", "right_hand"},
    {"left_thigh", "left_shin", "left_foot"},
    {"right_thigh", "right_shin", "right_foot"},
}};

std::optional<std::size_t> find_capsule(const Rig& rig, std::string_view name) {
    for (std::size_t i = 0; i < rig.capsules.size(); ++i) {
        if (rig.capsules[i].name == name) return i;
    }
    return std::nullopt;
}

Vec3 middle(const RigCapsule& capsule) {
    return (capsule.a + capsule.b) / 2.0;
}

/// With the end that is nearer to `joint` first.
Ends outward(const RigCapsule& capsule, const Vec3& joint) {
    if (glm::distance(capsule.a, joint) <= glm::distance(capsule.b, joint)) return {capsule.a, capsule.b};
    return {capsule.b, capsule.a};
}

/// The shortest turn from one unit vector to another.
Rotation turn(const Vec3& from, const Vec3& to) {
    return {from, to};
}

}  // namespace

std::optional<Puppet::Skeleton> Puppet::find_skeleton(const Rig& rig) {
    const auto skull = find_capsule(rig, "head");
    if (!skull) return std::nullopt;
    constexpr std::size_t unbound = bone_count;
    Skeleton skeleton{{}, std::vector(rig.capsules.size(), unbound), {}, {}};
    for (std::size_t limb = 0; limb < limb_count; ++limb) {
        const bool is_leg = limb >= left_leg;
        Vec3 joint = middle(rig.capsules[*skull]), direction = -up;
        for (std::size_t part = 0; part < 3; ++part) {
            const auto capsule = find_capsule(rig, limb_capsules[limb][part]);
            if (!capsule) return std::nullopt;
            const Ends ends = outward(rig.capsules[*capsule], joint);
            const double length_m = glm::distance(ends.a, ends.b);
            // A sphere has no direction of its own, and goes on as the bone before it.
            if (length_m > 1e-6) direction = (ends.b - ends.a) / length_m;
            const std::size_t bone = trunk_bones + 3 * limb + part;
            const std::size_t parent = part > 0 ? bone - 1 : is_leg ? pelvis : chest;
            skeleton.bones[bone] = {parent, part > 0 ? joint : ends.a, direction};
            skeleton.bone_of_capsule[*capsule] = bone;
            if (is_leg && part > 0) skeleton.soles.push_back(*capsule);
            if (limb == left_leg && part < 2) skeleton.leg_m += length_m;
            joint = ends.b;
        }
    }

    const auto between = [&](std::size_t left, std::size_t right) {
        return (skeleton.bones[trunk_bones + 3 * left].pivot +
                skeleton.bones[trunk_bones + 3 * right].pivot) /
               2.0;
    };
    const Vec3 hips = between(left_leg, right_leg), shoulders = between(left_arm, right_arm);
    skeleton.bones[pelvis] = {pelvis, hips};
    skeleton.bones[chest] = {pelvis, glm::mix(hips, shoulders, 0.35)};
    skeleton.bones[head] = {chest, glm::mix(shoulders, middle(rig.capsules[*skull]), 0.3)};
    // The trunk's capsules, whatever their names and number, go with the highest joint below them.
    for (std::size_t i = 0; i < rig.capsules.size(); ++i) {
        if (skeleton.bone_of_capsule[i] != unbound) continue;
        const double y = middle(rig.capsules[i]).y;
        const auto is_above = [&](std::size_t bone) { return y > skeleton.bones[bone].pivot.y; };
        skeleton.bone_of_capsule[i] = is_above(head) ? head : is_above(chest) ? chest : pelvis;
    }
    bind_rig_bones(rig, skeleton);
    return skeleton;
}

/// A bone of the rig goes with the first capsule that starts at it, or else with its parent. The first to go
/// with a bone of the skeleton is where that one turns, so that the rig's joints stay together.
void Puppet::bind_rig_bones(const Rig& rig, Skeleton& skeleton) {
    std::array<bool, bone_count> has_pivot{};
    for (std::size_t i = 0; i < rig.bones.size(); ++i) {
        const RigBone& own = rig.bones[i];
        std::size_t bone = own.parent != no_bone ? skeleton.bone_of_rig_bone[own.parent] : pelvis;
        for (std::size_t j = 0; j < rig.capsules.size(); ++j) {
            const RigCapsule& capsule = rig.capsules[j];
            const bool leaves_limb = bone >= trunk_bones && skeleton.bone_of_capsule[j] < trunk_bones;
            if (std::min(capsule.anchor_a.bone, capsule.anchor_b.bone) != i || leaves_limb) continue;
            bone = skeleton.bone_of_capsule[j];
            if (!std::exchange(has_pivot[bone], true)) skeleton.bones[bone].pivot = own.position;
            break;
        }
        skeleton.bone_of_rig_bone.push_back(bone);
    }
}

Puppet::Puppet(const Rig& rig) : rig_(&rig), skeleton_(find_skeleton(rig)) {
    for (const RigCapsule& capsule : rig.capsules) {
        height_m_ = std::max(height_m_, std::max(capsule.a.y, capsule.b.y) + capsule.radius_m);
    }
}

void Puppet::pose(const Stance& stance, std::vector<Ends>& ends,
                  std::vector<BoneTransform>* rig_bones) const {
    if (rig_bones != nullptr) {
        rig_bones->resize(rig_->bones.size());
        std::ranges::transform(rig_->bones, rig_bones->begin(),
                               [](const RigBone& bone) { return at_rest(bone); });
    }
    ends.resize(rig_->capsules.size());
    std::transform(rig_->capsules.begin(), rig_->capsules.end(), ends.begin(), [](const RigCapsule& capsule) {
        return Ends{capsule.a, capsule.b};
    });
    if (!skeleton_) return;

    const auto& bones = skeleton_->bones;
    std::array<Rotation, bone_count> rotations{stance.pelvis, stance.chest, stance.head};
    std::array<Vec3, bone_count> pivots{bones[pelvis].pivot};
    const auto carried = [&](std::size_t bone, const Vec3& point) {
        return pivots[bone] + rotations[bone] * (point - bones[bone].pivot);
    };
    for (std::size_t i = 1; i < bone_count; ++i) {
        const Bone& bone = bones[i];
        pivots[i] = carried(bone.parent, bone.pivot);
        if (i < trunk_bones) continue;
        const Vec3& wanted = stance.limbs[(i - trunk_bones) / 3][(i - trunk_bones) % 3];
        rotations[i] = turn(rotations[bone.parent] * bone.direction, wanted) * rotations[bone.parent];
    }
    for (std::size_t i = 0; i < ends.size(); ++i) {
        const auto bone_of = [&](const Anchor& anchor) {
            return anchor.bone != no_bone ? skeleton_->bone_of_rig_bone[anchor.bone]
                                          : skeleton_->bone_of_capsule[i];
        };
        const RigCapsule& capsule = rig_->capsules[i];
        ends[i] = {carried(bone_of(capsule.anchor_a), capsule.a),
                   carried(bone_of(capsule.anchor_b), capsule.b)};
    }
    const Vec3 shift = settling_shift(stance.lift, ends);
    for (Ends& capsule : ends) {
        capsule = {capsule.a + shift, capsule.b + shift};
    }
    if (rig_bones == nullptr) return;
    // Bones would leave a capsule that has none at rest.
    const auto is_loose = [](const RigCapsule& one) {
        return std::max(one.anchor_a.bone, one.anchor_b.bone) == no_bone;
    };
    if (std::ranges::any_of(rig_->capsules, is_loose)) return rig_bones->clear();
    for (std::size_t i = 0; i < rig_bones->size(); ++i) {
        auto& [position, rest, stretch] = (*rig_bones)[i];
        const std::size_t bone = skeleton_->bone_of_rig_bone[i];
        const Rotation now = rotations[bone] * Rotation(rest.w, rest.x, rest.y, rest.z);
        (*rig_bones)[i] = {carried(bone, position) + shift, {now.x, now.y, now.z, now.w}};
    }
}

/// What stands the body on the ground, with its eye over its root.
Vec3 Puppet::settling_shift(double lift, const std::vector<Ends>& ends) const {
    double lowest = std::numeric_limits<double>::infinity();
    for (const std::size_t sole : skeleton_->soles) {
        lowest = std::min(lowest, std::min(ends[sole].a.y, ends[sole].b.y) - rig_->capsules[sole].radius_m);
    }
    const Vec3 lean = (ends[rig_->eye].a + ends[rig_->eye].b) * Vec3(0.5, 0, 0.5);
    const double excess = 1 - max_eye_lean_m / std::max(glm::length(lean), max_eye_lean_m);
    return up * (lift * skeleton_->leg_m - lowest) - lean * excess;
}

}  // namespace hantei::sim
