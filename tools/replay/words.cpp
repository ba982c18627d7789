#include "tools/replay/words.hpp"

#include <array>
#include <cstdio>

namespace hantei::words {
namespace {

template <typename Named>
std::string name_in(const std::vector<Named>& list, std::size_t index) {
    return index < list.size() ? list[index].name : std::string();
}

}  // namespace

std::string count(std::uint64_t number, const std::string& noun) {
    return std::to_string(number) + ' ' + noun + (number == 1 ? "" : "s");
}

std::string moment(double seconds) {
    return fixed(seconds, 3) + " s";
}

std::string span(double seconds) {
    return fixed(seconds * 1000, 1) + " ms";
}

std::string metres(double length_m) {
    return fixed(length_m, 2) + " m";
}

std::string millimetres(double length_m) {
    return fixed(length_m * 1000, length_m < 0.01 ? 1 : 0) + " mm";
}

std::string place(const Vec3& point) {
    return '(' + fixed(point.x, 2) + ", " + fixed(point.y, 2) + ", " + fixed(point.z, 2) + ')';
}

std::string body(EntityId entity) {
    return "body " + std::to_string(static_cast<std::uint32_t>(entity));
}

std::string weapon_name(const Game& game, std::size_t weapon) {
    return name_in(game.weapons, weapon);
}

std::string capsule_name(const Game& game, std::size_t rig, std::size_t capsule) {
    return rig < game.rigs.size() ? name_in(game.rigs[rig].capsules, capsule) : std::string();
}

std::string group_name(const Game& game, std::size_t group) {
    return name_in(game.groups, group);
}

std::string material_name(const Game& game, std::size_t material) {
    return name_in(game.materials, material);
}

}  // namespace hantei::words
