#include "tools/assets/character/rigged.hpp"

#include <algorithm>

#include "base/text/suggest.hpp"

namespace hantei {
namespace {

/// By the sum of the bones' distances from the first.
double growth_of(const Rig& rig, const NodePose& rest, const std::vector<std::uint32_t>& nodes) {
    const Affine& first = rest[nodes[0]];
    double rig_spread_m = 0, model_spread_m = 0;
    for (std::size_t i = 1; i < nodes.size(); ++i) {
        rig_spread_m += length(rig.bones[i].position - rig.bones[0].position);
        model_spread_m += length(rest[nodes[i]].origin - first.origin);
    }
    // Bones that share a joint say nothing of size, and the rig rounds their positions.
    constexpr double least_spread_m = 0.02;
    return rig_spread_m > least_spread_m && model_spread_m > 0 ? model_spread_m / rig_spread_m : 1;
}

/// What takes `first`, the character's node for the rig's first bone, to where the rig has that bone.
Affine alignment(const Rig& rig, const Affine& first, double scale) {
    const Basis from = basis_of(bone_transform(first, first).rotation), to = basis_of(rig.bones[0].rotation);
    const auto turned = [&](const Vec3& v) { return to.to_world(from.to_local(v)) * scale; };
    return {{turned({1, 0, 0}), turned({0, 1, 0}), turned({0, 0, 1})},
            rig.bones[0].position - turned(first.origin)};
}

}  // namespace

Result<RiggedCharacter> RiggedCharacter::from(Character character, Rig rig, Size size) {
    const std::vector<std::string> names = node_names(character);
    RiggedCharacter rigged;
    for (const RigBone& bone : rig.bones) {
        const auto found = std::find(names.begin(), names.end(), bone.name);
        if (found == names.end()) {
            return Error{"the model lacks the rig's bone " + in_quotes(bone.name) + "; " +
                         suggest(bone.name, names)};
        }
        rigged.nodes_.push_back(static_cast<std::uint32_t>(found - names.begin()));
    }
    if (!rig.bones.empty()) {
        const NodePose rest = place_nodes(character, rest_pose(character));
        rigged.growth_ = growth_of(rig, rest, rigged.nodes_);
        const double scale = size == Size::of_rig ? 1 / rigged.growth_ : 1;
        character.placement = alignment(rig, rest[rigged.nodes_[0]], scale).after(character.placement);
    }
    rigged.rest_ = place_nodes(character, rest_pose(character));
    rigged.character_ = std::move(character);
    rigged.rig_ = std::move(rig);
    return rigged;
}

std::vector<CapsuleEnds> RiggedCharacter::ends(const NodePose& pose) const {
    std::vector<BoneTransform> bones;
    bones.reserve(nodes_.size());
    for (const std::uint32_t node : nodes_) {
        bones.push_back(bone_transform(pose[node], rest_[node]));
    }
    std::vector<CapsuleEnds> ends(rig_.capsules.size());
    ends_from_bones(rig_, bones, ends);
    return ends;
}

}  // namespace hantei
