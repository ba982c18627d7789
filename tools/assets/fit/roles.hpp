#pragma once

#include <limits>

#include "tools/assets/character/bone_names.hpp"

// The first half of `guess_anatomy`: what kind of part each node moves.

namespace hantei {

/// Some of the skin at rest.
struct Patch {
    double area = 0;
    /// The sum of its points, each times its area.
    Vec3 moment{0};
    AlignedBox box{Vec3(std::numeric_limits<double>::infinity()),
                   Vec3(-std::numeric_limits<double>::infinity())};

    /// The area must not be zero.
    [[nodiscard]] Vec3 centre() const { return moment / area; }
    void add(const Patch& more);
};

struct NodeRole {
    BodyRole role = BodyRole::torso;
    /// Which of the body's sides a limb's node is on.
    BodySide side = BodySide::left;
    /// With `BodyRole::other`, the user's group.
    std::string group;
    /// At rest: where the node is, and the skin that it moves more than any other node does.
    Vec3 joint{0};
    Patch skin;
};

/// An arm for a hand, a leg for a foot, and otherwise the role itself.
[[nodiscard]] constexpr BodyRole limb_of(BodyRole role) {
    return role == BodyRole::hand ? BodyRole::arm : role == BodyRole::foot ? BodyRole::leg : role;
}

/// One for each node.
[[nodiscard]] std::vector<NodeRole> guess_roles(const Character& character);

}  // namespace hantei
