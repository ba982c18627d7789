#include "tools/replay/words.hpp"
#include <fmt/core.h>

#include <chrono>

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
    return std::abs(seconds) < 10 ? fmt::format("{:.1f} ms", seconds * 1000)
                                  : fmt::format("{:.1f} s", seconds);
}

std::string metres(double length_m) {
    return fmt::format("{:.2f} m", length_m);
}

std::string millimetres(double length_m) {
    return fmt::format("{:.{}f} mm", length_m * 1000, length_m < 0.01 ? 1 : 0);
}

std::string distance(double length_m) {
    return length_m < 1 ? millimetres(length_m) : metres(length_m);
}

std::string date(double unix_s) {
    using namespace std::chrono;
    constexpr double end_of_year_9999_s = 253'402'300'799;
    const sys_seconds time{seconds(static_cast<std::int64_t>(std::clamp(unix_s, 0.0, end_of_year_9999_s)))};
    const year_month_day day{floor<days>(time)};
    const hh_mm_ss clock{time - floor<days>(time)};
    return fmt::format("{}-{:02}-{:02} {:02}:{:02}:{:02} UTC", static_cast<int>(day.year()),
                       static_cast<unsigned>(day.month()), static_cast<unsigned>(day.day()),
                       clock.hours().count(), clock.minutes().count(), clock.seconds().count());
}

std::string place(const Vec3& point) {
    return fmt::format("({:.2f}, {:.2f}, {:.2f})", point.x, point.y, point.z);
}

std::string body(EntityId entity) {
    return fmt::format("body {}", static_cast<std::uint32_t>(entity));
}

std::string player(PlayerId id) {
    return id == PlayerId::host ? "the host" : fmt::format("player {}", static_cast<std::uint32_t>(id));
}

std::string named(const std::string& name, const std::string& id) {
    return name.empty() ? id : name + " (" + id + ')';
}

std::string title(const std::string& name, const std::string& id) {
    return name.empty() ? capitalised(id) : named(name, id);
}

std::string surface(const Contact& contact) {
    const double up = decode(contact.normal).y;
    return up > 0.7 ? "the floor" : up < -0.7 ? "the ceiling" : "a wall";
}

std::string figure(double value) {
    return fmt::format("{}", static_cast<float>(value));
}

std::string capitalised(std::string text) {
    if (!text.empty() && text[0] >= 'a' && text[0] <= 'z') text[0] = static_cast<char>(text[0] - 'a' + 'A');
    return text;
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
