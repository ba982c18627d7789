#pragma once

#include "tools/assets/character/bone_names.hpp"

namespace hantei {

/// A region of the body that gets capsules of its own, if there are enough.
struct BodyPart {
    /// Such as "left_hand", "right_hind_leg" or "tail".
    std::string name;
    /// Its hit group.
    std::string group;
    BodyRole role = BodyRole::torso;
    /// Indices of parts: the limb that a hand or a foot is on, and the same part on the other side. A part
    /// that has no such gives its own index.
    std::size_t limb = 0, mirror = 0;
};

/// One bit for each of an anatomy's parts.
using PartSet = std::uint64_t;

[[nodiscard]] constexpr PartSet set_of(std::size_t part) {
    return PartSet{1} << part;
}

struct Anatomy {
    static constexpr std::size_t head = 0, torso = 1;

    /// At most 64: the head, the torso, arms, hands, legs, feet, wings, the tail, and the user's own groups.
    /// A left part comes before its right one. Some may have no skin.
    std::vector<BodyPart> parts;
    /// For each node, the index of the part that it moves.
    std::vector<std::size_t> part_of_node;
    /// For each part, the area of its skin at rest.
    std::vector<double> skin_m2;

    [[nodiscard]] const BodyPart& part_at(std::size_t node) const { return parts[part_of_node[node]]; }
    /// The hit groups of a game that defines none, then any others that the parts have.
    [[nodiscard]] std::vector<std::string> groups() const;
    /// Whether it has two arms, two legs and no tail.
    [[nodiscard]] bool is_humanoid() const;
};

/// The user's groups decide first, then the bones' names. What neither gives is found from the shape at rest.
[[nodiscard]] Anatomy guess_anatomy(const Character& character);

}  // namespace hantei
