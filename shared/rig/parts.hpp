#pragma once

#include <string_view>

#include "shared/rig/rig.hpp"

// A rig's capsules and boxes, seen alike as parts. A part with a material is solid: it is armour or a box,
// and stops or slows attacks as a wall does. A capsule without one is soft, and takes hits.

namespace hantei {

struct Part {
    /// Empty for a box that has none.
    const std::string& name;
    std::uint8_t group, material;
    const PartRules& rules;

    [[nodiscard]] bool is_solid() const { return material != no_index; }
};

[[nodiscard]] inline bool has_part(const Rig& rig, std::size_t part) {
    return part < rig.capsules.size() || (part >= first_box_part && part - first_box_part < rig.boxes.size());
}

/// The rig must have the part.
[[nodiscard]] inline Part part_of(const Rig& rig, std::uint8_t part) {
    const auto of = [](const auto& shape) {
        return Part{shape.name, shape.group, shape.material, shape.rules};
    };
    return is_box(part) ? of(rig.boxes[part - first_box_part]) : of(rig.capsules[part]);
}

[[nodiscard]] PartBits all_parts(const Rig& rig);

/// The parts that pass `test(const Part&)`.
template <typename Test>
[[nodiscard]] PartBits parts_where(const Rig& rig, const Test& test) {
    PartBits found;
    for (const std::uint8_t part : all_parts(rig)) {
        if (test(part_of(rig, part))) found.add(part);
    }
    return found;
}

/// The capsules that have a material.
[[nodiscard]] PartBits armour_of(const Rig& rig);
[[nodiscard]] std::optional<std::uint8_t> find_part(const Rig& rig, std::string_view name);

/// The share of a part's damage that its body's health takes. Unless the part says, that is all of a soft
/// capsule's and none of a solid part's. But a rig that has its own health and nothing soft, such as a crate,
/// takes all of it.
[[nodiscard]] double body_share_of(const Rig& rig, std::uint8_t part);

}  // namespace hantei
