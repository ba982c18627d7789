#include "client-sim/match/aim.hpp"

#include <algorithm>

#include "client-sim/motion/stance.hpp"
#include "client-sim/units.hpp"

namespace hantei::sim {
namespace {

/// How far beyond the blade's tip a swing may begin, since both bodies move during it.
constexpr double lunge_m = 1;
/// Sideways, in metres at the target. A bot takes more care over a part, whatever its weapon.
constexpr double part_scatter_m = 0.08;

double range_of(const RayWeapon& weapon) {
    return weapon.range_m;
}

double range_of(const ProjectileWeapon& weapon) {
    // Zero is no limit.
    const double flown_m =
        weapon.speed_mps *
        to_seconds(weapon.lifetime > Millis{0} ? weapon.lifetime : ProjectileWeapon{}.lifetime);
    const double thrown_m =
        weapon.gravity_mps2 > 0 ? weapon.speed_mps * weapon.speed_mps / weapon.gravity_mps2 : flown_m;
    return 0.7 * std::min(flown_m, thrown_m);
}

double range_of(const MeleeWeapon& weapon) {
    double reach_m = weapon.hitboxes.empty() ? weapon.tip_m : 0;
    for (const Hitbox& hitbox : weapon.hitboxes) {
        for (const Hitbox::Key& key : hitbox.track) {
            reach_m = std::max({reach_m, std::hypot(key.a.x, key.a.z), std::hypot(key.b.x, key.b.z)});
        }
    }
    return reach_m + lunge_m;
}

double range_of(const HazardWeapon& weapon) {
    return weapon.range_m + weapon.radius_m + weapon.length_m + (weapon.range_m == 0 ? lunge_m : 0);
}

double range_of(const ExplosionWeapon& weapon) {
    return weapon.radius_m;
}

/// Sideways, in metres at the target.
double scatter_m(const Weapon& weapon, double distance_m) {
    if (const auto* ray = std::get_if<RayWeapon>(&weapon.kind)) {
        return 0.2 + ray->radius_m + distance_m * std::tan(glm::radians(std::min(ray->spread_degrees, 45.0)));
    }
    if (const auto* projectile = std::get_if<ProjectileWeapon>(&weapon.kind)) {
        return 0.2 + (projectile->explosion ? 0.25 * projectile->explosion->radius_m : 0);
    }
    return std::holds_alternative<MeleeWeapon>(weapon.kind) ? 0.5 : 0.7;
}

/// Where to point so as to meet a target that keeps its velocity, on the lower of the two arcs.
Vec3 lead(const ProjectileWeapon& weapon, const Vec3& origin, const Vec3& point, const Vec3& velocity_mps,
          double speed_mps) {
    Vec3 ahead = point;
    for (int i = 0; i < 6; ++i) {
        const double way_m = glm::distance(origin, ahead), drag = weapon.drag_per_m;
        const double as_without_drag_m = drag > 0 ? std::expm1(drag * way_m) / drag : way_m;
        const double flight_s = std::min(as_without_drag_m / speed_mps, to_seconds(weapon.lifetime));
        ahead = point + velocity_mps * flight_s + up * (weapon.gravity_mps2 * flight_s * flight_s / 2);
    }
    return ahead;
}

}  // namespace

double useful_range_m(const Weapon& weapon) {
    return std::visit([](const auto& kind) { return range_of(kind); }, weapon.kind);
}

Vec3 aim_at(const Weapon& weapon, const Vec3& origin, const AimTarget& mark, const Vec3& error,
            const std::optional<Launch>& launch) {
    const auto* projectile = std::get_if<ProjectileWeapon>(&weapon.kind);
    // A blast wants to land beside its target, and a miss at the chest flies on.
    const double height = projectile != nullptr && projectile->explosion ? 0.15 : 0.72;
    Vec3 point = mark.part.value_or(glm::mix(mark.position, mark.eye, height));
    point += error * (mark.part ? part_scatter_m : scatter_m(weapon, glm::distance(origin, point)));
    if (projectile != nullptr) {
        const auto [speed_mps, added_mps] = launch.value_or(Launch{projectile->speed_mps});
        point = lead(*projectile, origin, point, mark.velocity_mps - added_mps, speed_mps);
    }
    return point == origin ? up : glm::normalize(point - origin);
}

}  // namespace hantei::sim
