#pragma once

#include "tools/assets/fit/anatomy.hpp"

namespace hantei {

/// A capsule while it is being fitted. Its ends are tied to nodes of the character.
struct DraftCapsule {
    std::array<std::uint32_t, 2> nodes{};
    std::array<Vec3, 2> offsets_m{};
    double radius_m = 0;
    /// What it answers for, along with the other capsules that have the same set.
    PartSet parts = 0;
};

/// The character in one of the poses that fit a rig.
struct StudyPose {
    /// Per node: takes an anchor's offset to root space. The axes are at right angles.
    std::vector<Affine> frames;
    std::vector<Vec3> vertices;
    /// Where each of the study's spots is.
    std::vector<Vec3> spots;

    [[nodiscard]] Vec3 end(const DraftCapsule& capsule, std::size_t which) const {
        return frames[capsule.nodes[which]].apply(capsule.offsets_m[which]);
    }
    /// The offset that ties `point` to `node` in this pose.
    [[nodiscard]] Vec3 offset_of(const Vec3& point, std::uint32_t node) const;
};

/// All that the fit sees of a character.
struct Study {
    Anatomy anatomy;
    /// Spots are points spread evenly over the skin. This is the node that moves each most, or its palm.
    std::vector<std::uint32_t> node_of_spot;
    /// For each node of a hand or foot that does not hang from its limb, as targets of inverse kinematics do
    /// not, the nodes of that limb. The skin between them follows both, and so may a capsule.
    std::vector<std::vector<std::uint32_t>> loose_limb_of_node;
    /// The rest pose, then frames of clips, then a few made-up poses that bend every joint.
    std::vector<StudyPose> poses;
    /// The longest side of the box around the rest pose.
    double size_m = 0;

    /// The one part that a node moves, as a set.
    [[nodiscard]] PartSet part_of(std::uint32_t node) const { return set_of(anatomy.part_of_node[node]); }
};

/// The skin must have an area.
[[nodiscard]] Study study(const Character& character);

}  // namespace hantei
