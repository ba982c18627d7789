#include "client-sim/match/throw.hpp"

#include <numeric>

#include "client-sim/motion/stance.hpp"

namespace hantei::sim {
namespace {

enum class Style : std::uint8_t { lob, bank, roll, chest };
constexpr std::size_t style_count = 4;

/// It bounces on, so it is meant to land this much of the way to the target.
constexpr double lob_share = 0.75, roll_share = 0.55;
constexpr double furthest_bank_m = 8, bank_height_m = 1.2;
constexpr int walls_tried = 6;

Interval bounds_or(const Weapon& weapon, Varied value, double own) {
    return weapon.bounds.value_or(ValueBounds{})[value].value_or(Interval{own, own});
}

/// A point on a wall near the target that faces the thrower too.
std::optional<Vec3> bank_point(const Level& level, const Vec3& eye, const Vec3& target, Dice& dice) {
    for (int i = 0; i < walls_tried; ++i) {
        const Ray ray{target + up * bank_height_m, about_y(dice.angle()) * Vec3(0, 0, 1), furthest_bank_m};
        const auto wall = level.cast(ray);
        if (wall && glm::dot(wall->normal, eye - wall->point) > 0) return wall->point;
    }
    return std::nullopt;
}

/// At a steep angle, and as fast as it takes to land at the point.
Throw lob(const ProjectileWeapon& weapon, const Vec3& way, const Vec3& added_mps, const Interval& speeds,
          Dice& dice) {
    const double slope = dice.between(0.8, 1.8), far_m = std::hypot(way.x, way.z);
    const double fall_m = std::max(slope * far_m - way.y, 0.1);
    const double flight_s = std::sqrt(2 * fall_m / weapon.gravity_mps2);
    const Vec3 velocity_mps = (way + up * fall_m) / flight_s - added_mps;
    return {glm::normalize(velocity_mps),
            {std::clamp(glm::length(velocity_mps), speeds.low, speeds.high), added_mps}};
}

}  // namespace

Throw choose_throw(const Weapon& weapon, const Level& level, const Thrower& thrower, const AimTarget& mark,
                   Dice& dice) {
    const auto& projectile = std::get<ProjectileWeapon>(weapon.kind);
    const Interval speeds = bounds_or(weapon, Varied::speed_mps, projectile.speed_mps);
    // A little under the bound, since the library rounds each component.
    const double most_added_mps = 0.999 * bounds_or(weapon, Varied::added_speed_mps, 0).high;
    const double own_mps = glm::length(thrower.velocity_mps);
    const Vec3 added_mps = thrower.velocity_mps * (own_mps > most_added_mps ? most_added_mps / own_mps : 1);

    const auto style = static_cast<Style>(dice.index(style_count));
    const auto short_of_target = [&](double share) {
        return glm::mix(Vec3(thrower.eye.x, mark.position.y, thrower.eye.z), mark.position, share);
    };
    if (style == Style::lob && projectile.gravity_mps2 > 0)
        return lob(projectile, short_of_target(lob_share) - thrower.eye, added_mps, speeds, dice);

    AimTarget spot = mark;
    spot.part = mark.part.value_or(glm::mix(mark.position, mark.eye, 0.7));
    Launch launch{speeds.high, added_mps};
    const auto wall =
        style == Style::bank ? bank_point(level, thrower.eye, mark.position, dice) : std::nullopt;
    if (style == Style::roll)
        launch.speed_mps = dice.between(std::midpoint(speeds.low, speeds.high), speeds.high);
    if (wall || style == Style::roll) {
        spot.part = wall.value_or(short_of_target(roll_share));
        spot.velocity_mps = Vec3(0);
    }
    return {aim_at(weapon, thrower.eye, spot, thrower.error, launch), launch};
}

}  // namespace hantei::sim
