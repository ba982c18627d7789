#include "shared/rig/parts.hpp"

namespace hantei {

PartBits all_parts(const Rig& rig) {
    const auto lowest = [](std::size_t count) {
        return count < 64 ? (std::uint64_t{1} << count) - 1 : ~std::uint64_t{0};
    };
    const std::size_t capsules = rig.capsules.size();
    return {lowest(capsules), lowest(capsules - std::min<std::size_t>(capsules, 64)) |
                                  lowest(rig.boxes.size()) << first_box_part % 64};
}

PartBits armour_of(const Rig& rig) {
    PartBits armour;
    for (std::size_t i = 0; i < rig.capsules.size(); ++i) {
        if (rig.capsules[i].material != no_index) armour.add(i);
    }
    return armour;
}

std::optional<std::uint8_t> find_part(const Rig& rig, std::string_view name) {
    const PartBits named = parts_where(rig, [&](const Part& part) { return part.name == name; });
    return name.empty() || named.empty() ? std::nullopt : std::optional(*named);
}

double body_share_of(const Rig& rig, std::uint8_t part) {
    const Part found = part_of(rig, part);
    if (found.rules.body_share) return *found.rules.body_share;
    if (!found.is_solid()) return 1;
    return rig.health && parts_where(rig, [](const Part& other) { return !other.is_solid(); }).empty() ? 1
                                                                                                       : 0;
}

}  // namespace hantei
