#include "tools/replay/words.hpp"
#include <fmt/core.h>

#include "shared/rig/parts.hpp"

namespace hantei::words {
namespace {

template <typename Named>
std::string name_in(const std::vector<Named>& list, std::size_t index) {
    return index < list.size() ? list[index].name : std::string();
}

}  // namespace

std::string count(std::uint64_t number, const std::string& noun) {
    return fmt::format("{} {}{}", number, noun, number == 1 ? "" : noun.ends_with('x') ? "es" : "s");
}

std::string moment(double seconds) {
    return fmt::format("{:.3f} s", seconds);
}

std::string span(double seconds) {
    return fmt::format("{:.1f} ms", seconds * 1000);
}

std::string metres(double length_m) {
    return fmt::format("{:.2f} m", length_m);
}

std::string millimetres(double length_m) {
    return fmt::format("{:.{}f} mm", length_m * 1000, length_m < 0.01 ? 1 : 0);
}

std::string place(const Vec3& point) {
    return fmt::format("({:.2f}, {:.2f}, {:.2f})", point.x, point.y, point.z);
}

std::string body(EntityId entity) {
    return fmt::format("body {}", static_cast<std::uint32_t>(entity));
}

std::string weapon_name(const Game& game, std::size_t weapon) {
    return name_in(game.weapons, weapon);
}

std::string part_name(const Game& game, std::uint8_t rig, std::uint8_t part) {
    if (rig >= game.rigs.size() || !has_part(game.rigs[rig], part)) return {};
    const std::string& name = part_of(game.rigs[rig], part).name;
    return name.empty() ? fmt::format("box {}", part - first_box_part + 1) : name;
}

std::string group_name(const Game& game, std::size_t group) {
    return name_in(game.groups, group);
}

std::string material_name(const Game& game, std::size_t material) {
    return name_in(game.materials, material);
}

}  // namespace hantei::words
