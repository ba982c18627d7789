#pragma once

#include <optional>
#include <string>
#include <variant>

#include "base/core/instant.hpp"
#include "shared/rig/rig.hpp"

namespace hantei {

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

/// A sphere that flies on a parabola until it touches a body or a wall, or its lifetime ends.
struct ProjectileWeapon {
    double speed_mps = 0;
    /// The acceleration along -Y.
    double gravity_mps2 = 0;
    double radius_m = 0;
    Millis lifetime{5000};
    /// Fast-forwards from the shooter's view to the present, so it can be dodged but not predicted exactly.
    bool catch_up = false;
    /// It explodes at its first contact, or at the end of its lifetime.
    std::optional<Explosion> explosion;
};

/// A blade that points away from the attack's origin and turns evenly about it.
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
};

struct Weapon {
    std::string name;
    /// Index into the game's cooldown groups. Weapons of one group share one cooldown.
    std::uint8_t cooldown_group = 0;
    Millis cooldown{0};
    LayerMask layers = 0;
    /// The damage of each pellet, direct hit, cut or pulse, before the hit group's multiplier.
    double damage = 0;
    /// The falloff's distance is how far a pellet or a projectile has travelled.
    Falloff falloff;
    std::variant<RayWeapon, ProjectileWeapon, MeleeWeapon, HazardWeapon> kind;
    /// How far from the eye an attack may start. Without a value it is `Rules::origin_tolerance_m`.
    std::optional<double> origin_tolerance_m = std::nullopt;
    /// Whether a new life starts with this weapon's cooldown over.
    bool respawn_resets_cooldown = false;
    /// Whether it can hit what the attacker rides, and the capsules of the bodies that ride the attacker.
    bool hits_own_vehicle = false;
};

}  // namespace hantei
