#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/core/instant.hpp"
#include "shared/game/attack_values.hpp"
#include "shared/rig/rig.hpp"

namespace hantei {

/// An index into a game's weapons.
using WeaponIndex = std::uint16_t;

/// How many bits a pose has for the weapons that its body holds.
inline constexpr std::size_t weapon_slots = 32;
inline constexpr std::size_t max_pellets = 32;
/// The most bodies, and the most walls, that one pellet passes through.
inline constexpr std::size_t max_pierced = 4;
/// The most bodies that one swing, explosion or hazard hits.
inline constexpr std::size_t max_victims = 64;

/// Full damage up to `start_m`, falling evenly to `end_share` of it at `end_m` and beyond.
struct Falloff {
    double start_m = 0;
    double end_m = 0;
    double end_share = 1;
};

/// Which of the capsules that a ray crosses in one body counts.
enum class CapsuleRule : std::uint8_t {
    first,
    /// The capsule that would take the most, by its hit group and by what is pierced on the way to it. A tie
    /// goes to the first.
    best,
};

/// A hitscan weapon: a rifle, or with several pellets a shotgun.
struct RayWeapon {
    double range_m = 500;
    /// Above zero the ray is a swept sphere.
    double radius_m = 0;
    CapsuleRule counts = CapsuleRule::first;
    std::uint8_t pellets = 1;
    /// The half-angle of the cone that the pellets fill.
    double spread_degrees = 0;
    /// Clients do not know the seed of the pattern: they cannot cancel the spread, nor predict it.
    bool secret_spread = false;
    /// How many bodies a pellet passes through.
    std::uint8_t pierce_bodies = 0;
    /// How much wall a pellet passes through, as thickness times the material's resistance.
    double pierce_walls_m = 0;
    /// The share of its damage that a pellet keeps through each body or wall.
    double pierce_share = 0.5;
};

/// What a blast or a hazard gives one contact for.
enum class Reports : std::uint8_t { body, group, part };

struct Explosion {
    double radius_m = 0;
    double damage = 0;
    /// The falloff's distance is from the centre to a body's nearest capsule in line of sight.
    Falloff falloff;
    bool hurts_attacker = true;
    /// Whether the damage is multiplied by the hit group of the capsule that the blast reaches first.
    bool hit_groups = false;
    Reports reports = Reports::body;
};

/// A blast at the attack's origin, with the weapon's own damage and falloff. The fields are `Explosion`'s.
struct ExplosionWeapon {
    double radius_m = 0;
    bool hurts_attacker = true;
    bool hit_groups = false;
    Reports reports = Reports::body;
};

/// What a projectile does when it touches something that it does not pierce.
enum class Response : std::uint8_t { stop, bounce, stick };

/// A proximity fuse: the projectile ends when it has a target in sight within the radius.
struct Trigger {
    double radius_m = 0;
    /// How long after the launch it begins to work.
    Millis arm{0};
};

/// A sphere in flight, or several pellets of them.
struct ProjectileWeapon {
    double speed_mps = 0;
    /// The acceleration along -Y.
    double gravity_mps2 = 0;
    double radius_m = 0;
    /// Zero is no limit.
    Millis lifetime{5000};
    /// Fast-forwards from the shooter's view to the present, so it can be dodged but not predicted exactly.
    bool catch_up = false;
    /// It explodes where it ends, unless it is cancelled.
    std::optional<Explosion> explosion;
    /// Quadratic drag: the deceleration is this times the speed squared.
    double drag_per_m = 0;
    /// The length of path after which it ends.
    std::optional<double> range_m = std::nullopt;

    // As in `RayWeapon`.
    CapsuleRule counts = CapsuleRule::first;
    std::uint8_t pellets = 1;
    double spread_degrees = 0;
    bool secret_spread = false;
    std::uint8_t pierce_bodies = 0;
    double pierce_walls_m = 0;
    double pierce_share = 0.5;

    /// Against the level and boxes, and against capsules.
    Response on_wall = Response::stop, on_body = Response::stop;
    /// A bounce keeps `restitution` of the speed into the surface, and loses `friction` of that along it.
    double restitution = 0.4, friction = 0.3;
    /// The touch after this many bounces stops it.
    std::optional<std::uint8_t> max_bounces = std::nullopt;
    std::optional<Trigger> trigger = std::nullopt;
    /// Whether its player may detonate or cancel it.
    bool remote = false;

    /// Whether it can outlast a touch by lying still or sticking.
    [[nodiscard]] bool can_rest() const { return on_wall != Response::stop || on_body == Response::stick; }
};

/// Whether something ends an attack, or lets it go on.
enum class StopOrPass : std::uint8_t { stop, pass };

inline constexpr std::size_t max_hitboxes = 8;
inline constexpr std::size_t max_track_keys = 1024;

/// A capsule that a move strikes with for a while.
struct Hitbox {
    struct Key {
        Vec3 a{0}, b{0};
    };

    std::string name;
    /// Without a value it is that of `capsule`, or for a track the weapon's.
    std::optional<double> radius_m = std::nullopt;
    /// When it is active, from the start of the move at a play rate of 1.
    Millis from{0}, to{0};
    /// In place of the weapon's.
    std::optional<double> damage = std::nullopt;
    /// Hitboxes with the same number are one hit, which a victim takes once.
    std::uint8_t hit = 0;
    /// Its ends in root space, evenly spaced from `from` to `to`, and blended linearly.
    std::vector<Key> track{};
    /// In place of a track: the capsule of the attacker's rig that it follows, as the host poses it.
    std::string capsule{};
};

/// A move, whose hitboxes play at the attacker's root. Without any it is an arc: one blade that points away
/// from the attack's origin and turns evenly about it.
struct MeleeWeapon {
    /// The blade's ends, as distances from the origin.
    double hilt_m = 0.3;
    double tip_m = 1.5;
    double radius_m = 0.02;
    /// The swing's first and last angle from the aim, anticlockwise seen from above.
    double from_degrees = -60;
    double to_degrees = 60;
    /// Turns the plane of the swing about the aim: 0 is a level cut, 90 an upright one.
    double roll_degrees = 0;
    Millis duration{250};
    /// A blocking victim guards against an origin within this angle of where it faces.
    double guard_degrees = 70;
    /// A victim that starts to block within this time after the contact parries it.
    Millis parry_hold{0};
    /// The level and doors; a victim's guard; and armour, and the boxes that a body carries.
    StopOrPass on_wall = StopOrPass::pass, on_guard = StopOrPass::stop, on_shield = StopOrPass::stop;
    /// How fast steering can turn it.
    double turn_degrees_per_s = 360;
    /// How long it pauses after a step in which it has hit.
    Millis hit_stop{0};
    /// After how long a victim can take the same hit again. Zero is never.
    Millis rehit{0};
    std::vector<Hitbox> hitboxes{};
    /// Where the root is, relative to its start, evenly spaced over the duration. It may be empty.
    std::vector<Vec3> root_motion{};
};

enum class HazardShape : std::uint8_t { sphere, capsule, box };

/// A volume that lasts, and reports the bodies that enter it, stay in it and leave it.
struct HazardWeapon {
    HazardShape shape = HazardShape::sphere;
    /// The radius of a sphere or a capsule.
    double radius_m = 1;
    /// The length of a capsule's axis, which runs from the hazard's position along the aim.
    double length_m = 0;
    /// The size of a box, which stands upright with its +Z toward the aim.
    Vec3 size_m{1};
    /// The hazard is placed where the aim first meets a body or a wall, or else this far along the aim.
    double range_m = 0;
    Millis duration{3000};
    /// How often a body inside is reported as staying, and takes the damage again.
    Millis pulse{500};
    /// The hazard moves with the body that the aim met or, if `range_m` is zero, with the attacker.
    bool follows = false;
    /// Each body that enters carries the hazard too, until the attack ends.
    bool spreads = false;
    /// How many of this weapon's hazards one body can be in at once. Zero is any number.
    std::uint8_t max_stacks = 4;
    /// Whether the damage is multiplied by the hit group of the capsule that is nearest to the hazard.
    bool hit_groups = false;
    Reports reports = Reports::body;
    /// A beam or a flame: it is steered, and is placed anew by the aim at each step.
    bool held = false;
};

/// Whose capsules an attack tests.
enum class TargetRule : std::uint8_t { enemies, allies, all };

/// A weapon that is held before it is let go. Each share applies with no charge, and rises evenly to 1 at
/// `full`.
struct Charge {
    Millis full{1000};
    double speed_share = 1, range_share = 1, damage_share = 1;
    /// Whether the charge is taken off a projectile's lifetime.
    bool cooks = false;
};

struct Weapon {
    std::string name;
    /// Index into the game's cooldown groups. Weapons of one group share one cooldown.
    WeaponIndex cooldown_group = 0;
    Nanos cooldown{0};
    LayerMask layers = 0;
    /// The damage of each pellet, direct hit, cut or pulse, before the hit group's multiplier. Below zero it
    /// heals.
    double damage = 0;
    /// The falloff's distance is how far a pellet or a projectile has travelled.
    Falloff falloff;
    std::variant<RayWeapon, ProjectileWeapon, MeleeWeapon, HazardWeapon, ExplosionWeapon> kind;
    /// How far from the eye an attack may start. Without a value it is `Rules::origin_tolerance_m`.
    std::optional<double> origin_tolerance_m = std::nullopt;
    /// Whether a new life starts with this weapon's cooldown over.
    bool respawn_resets_cooldown = false;
    /// Whether it can hit what the attacker rides, and the capsules of the bodies that ride the attacker.
    bool hits_own_vehicle = false;
    /// The bit of a pose's `weapons` that it needs. Without a value it is the weapon's index.
    std::optional<std::uint8_t> slot = std::nullopt;
    /// Without a value it is `all` with friendly fire, and `enemies` without.
    std::optional<TargetRule> targets = std::nullopt;
    /// What a player's attack may fill in. A value without an interval must be the weapon's own.
    std::optional<ValueBounds> bounds = std::nullopt;
    std::optional<Charge> charge = std::nullopt;
    /// Without a value, an invulnerable body stops a ray or a projectile, and lets anything else pass.
    std::optional<StopOrPass> on_invulnerable = std::nullopt;
    /// The longest that a verdict waits for a victim's own lag, so that its dodge or block can count.
    Millis defence{0};
};

/// Whether its origin is the attacker's root, rather than its eye.
[[nodiscard]] inline bool is_move(const Weapon& weapon) {
    const auto* melee = std::get_if<MeleeWeapon>(&weapon.kind);
    return melee != nullptr && !melee->hitboxes.empty();
}

/// Whether its attacks take time, rather than being judged at one instant.
[[nodiscard]] inline bool is_live(const Weapon& weapon) {
    return !std::holds_alternative<RayWeapon>(weapon.kind) &&
           !std::holds_alternative<ExplosionWeapon>(weapon.kind);
}

/// Whether its attacker wields it for as long as it lasts: a swing, a beam or a flame.
[[nodiscard]] inline bool is_steered(const Weapon& weapon) {
    const auto* hazard = std::get_if<HazardWeapon>(&weapon.kind);
    return std::holds_alternative<MeleeWeapon>(weapon.kind) || (hazard != nullptr && hazard->held);
}

/// Whether an attack with the one ends its body's attack with the other, as the next move of a combo does.
[[nodiscard]] inline bool cancels(const Weapon& next, const Weapon& earlier) {
    return next.cooldown_group == earlier.cooldown_group && is_steered(next) && is_steered(earlier);
}

/// Whether it is a projectile with no limit to its lifetime.
[[nodiscard]] inline bool is_mine(const Weapon& weapon) {
    const auto* projectile = std::get_if<ProjectileWeapon>(&weapon.kind);
    return projectile != nullptr && projectile->lifetime == Millis{0};
}

/// Whether its player can act on a live attack, which then keeps to that player's view time.
[[nodiscard]] inline bool is_guided(const Weapon& weapon) {
    const auto* projectile = std::get_if<ProjectileWeapon>(&weapon.kind);
    return is_steered(weapon) || (projectile != nullptr && projectile->remote);
}

/// The blast of an explosion, or of a projectile that has one.
[[nodiscard]] inline std::optional<Explosion> explosion_of(const Weapon& weapon) {
    if (const auto* blast = std::get_if<ExplosionWeapon>(&weapon.kind)) {
        return Explosion{blast->radius_m,       weapon.damage,     weapon.falloff,
                         blast->hurts_attacker, blast->hit_groups, blast->reports};
    }
    const auto* projectile = std::get_if<ProjectileWeapon>(&weapon.kind);
    return projectile != nullptr ? projectile->explosion : std::nullopt;
}

/// Whether one of its hitboxes follows the pose that the host gives, and not a baked track.
[[nodiscard]] inline bool follows_live_pose(const MeleeWeapon& melee) {
    return std::ranges::any_of(melee.hitboxes, [](const Hitbox& hitbox) { return hitbox.track.empty(); });
}

/// The keys that rays and projectiles share.
struct PelletRules {
    CapsuleRule counts = CapsuleRule::first;
    std::uint8_t pellets = 1;
    double spread_degrees = 0;
    bool secret_spread = false;
    std::uint8_t pierce_bodies = 0;
    double pierce_walls_m = 0;
    double pierce_share = 1;
};

/// Nothing unless the weapon is a ray or a projectile.
[[nodiscard]] inline std::optional<PelletRules> pellet_rules(const Weapon& weapon) {
    const auto of = [](const auto& kind) {
        return PelletRules{kind.counts,        kind.pellets,        kind.spread_degrees, kind.secret_spread,
                           kind.pierce_bodies, kind.pierce_walls_m, kind.pierce_share};
    };
    if (const auto* ray = std::get_if<RayWeapon>(&weapon.kind)) return of(*ray);
    if (const auto* projectile = std::get_if<ProjectileWeapon>(&weapon.kind)) return of(*projectile);
    return std::nullopt;
}

}  // namespace hantei
