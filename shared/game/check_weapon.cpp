#include "shared/game/checker.hpp"

namespace hantei {
namespace {

using namespace std::chrono_literals;

constexpr double max_range_m = 20'000;
/// Of a blade, a hazard, or the sphere that a thick ray or a projectile sweeps.
constexpr double max_size_m = 100;
constexpr double max_damage = 1e9;

void check_falloff(const Checker& checker, const Falloff& falloff) {
    checker.range("start_m", falloff.start_m, 0, max_range_m);
    checker.range("end_m", falloff.end_m, falloff.start_m, max_range_m);
    checker.range("end_share", falloff.end_share, 0, 1);
}

void check_kind(const Checker& checker, const RayWeapon& ray) {
    checker.range("range_m", ray.range_m, 0.01, max_range_m);
    checker.range("radius_m", ray.radius_m, 0, max_size_m);
    checker.require(ray.counts <= CapsuleRule::best, "counts", "must be first or best");
    checker.range("pellets", ray.pellets, 1, max_pellets);
    checker.range("spread_degrees", ray.spread_degrees, 0, 89);
    checker.range("pierce_bodies", ray.pierce_bodies, 0, max_pierced);
    checker.range("pierce_walls_m", ray.pierce_walls_m, 0, max_size_m);
    checker.range("pierce_share", ray.pierce_share, 0, 1);
}

void check_kind(const Checker& checker, const ProjectileWeapon& projectile) {
    checker.range("speed_mps", projectile.speed_mps, 0.01, 10'000);
    checker.range("gravity_mps2", projectile.gravity_mps2, -1000, 1000);
    checker.range("radius_m", projectile.radius_m, 0, max_size_m);
    checker.range("lifetime_ms", projectile.lifetime, 1ms, max_attack_duration);
    if (!projectile.explosion) return;
    const Checker explosion = checker.at("explosion");
    explosion.range("radius_m", projectile.explosion->radius_m, 0.01, 1000);
    explosion.range("damage", projectile.explosion->damage, 0, max_damage);
    check_falloff(explosion.at("falloff"), projectile.explosion->falloff);
}

void check_kind(const Checker& checker, const MeleeWeapon& melee) {
    checker.range("tip_m", melee.tip_m, 0.01, max_size_m);
    checker.range("hilt_m", melee.hilt_m, 0, melee.tip_m);
    checker.range("radius_m", melee.radius_m, 0, max_size_m);
    checker.range("from_degrees", melee.from_degrees, -360, 360);
    checker.range("to_degrees", melee.to_degrees, -360, 360);
    checker.range("roll_degrees", melee.roll_degrees, -360, 360);
    checker.range("duration_ms", melee.duration, 1ms, max_attack_duration);
    checker.range("guard_degrees", melee.guard_degrees, 0, 180);
    checker.range("parry_hold_ms", melee.parry_hold, 0ms, 500ms);
}

void check_kind(const Checker& checker, const HazardWeapon& hazard) {
    checker.require(hazard.shape <= HazardShape::box, "shape", "must be sphere, capsule or box");
    checker.range("radius_m", hazard.radius_m, 0.001, max_size_m);
    checker.range("length_m", hazard.length_m, 0, max_size_m);
    checker.range("size_m", hazard.size_m, 0.001, 2 * max_size_m);
    checker.range("range_m", hazard.range_m, 0, max_range_m);
    checker.range("duration_ms", hazard.duration, 1ms, max_attack_duration);
    checker.range("pulse_ms", hazard.pulse, 1ms, max_attack_duration);
}

}  // namespace

void check_weapon(const Checker& checker, const Weapon& weapon, const Game& game) {
    checker.index("cooldown_group", weapon.cooldown_group, game.cooldown_groups.size());
    checker.range("cooldown_ms", weapon.cooldown, 0ms, 1h);
    checker.layers(weapon.layers, game);
    checker.range("damage", weapon.damage, 0, max_damage);
    check_falloff(checker.at("falloff"), weapon.falloff);
    std::visit([&](const auto& kind) { check_kind(checker, kind); }, weapon.kind);
    if (const auto* melee = std::get_if<MeleeWeapon>(&weapon.kind); melee != nullptr && !checker.failed()) {
        // A held contact is ruled from samples that are by then this old.
        const TimeRules& time = game.rules.time;
        const Millis most = time.history - Millis(1000 / time.snapshot_hz + 1);
        checker.require(
            melee->parry_hold <= most, "parry_hold_ms",
            "must be at most " + std::to_string(most.count()) + " (history_ms less one snapshot interval)");
    }
}

}  // namespace hantei
