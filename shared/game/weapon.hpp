#pragma once

#include <optional>
#include <string>
#include <variant>

#include "base/core/instant.hpp"
#include "shared/rig/rig.hpp"

namespace hantei {

inline constexpr std::size_t max_pellets = 32;
/// Of bodies, and of walls, for one pellet.
inline constexpr std::size_t max_pierced = 4;
/// For one swing, one explosion or one hazard.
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
    /// The one whose hit group has the highest multiplier; of equals, the first.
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

struct Explosion {
    double radius_m = 0;
    double damage = 0;
    /// Over the gap between the centre and a body's nearest capsule in sight.
    Falloff falloff;
    bool hurts_attacker = true;
};

/// A sphere that flies on a parabola until it touches a body or a wall, or its lifetime ends.
struct ProjectileWeapon {
    double speed_mps = 0;
    /// Along -Y.
    double gravity_mps2 = 0;
    double radius_m = 0;
    Millis lifetime{5000};
    /// Leaves the shooter's timeline for the present, where it can be dodged but not predicted exactly.
    bool catch_up = false;
    /// At the contact, or at the end of the lifetime.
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
    /// Of a sphere or a capsule.
    double radius_m = 1;
    /// Of a capsule's axis, which runs from the hazard's position along the aim.
    double length_m = 0;
    /// Of a box, which stands upright with its +Z toward the aim.
    Vec3 size_m{1};
    /// It is placed where the aim first meets a body or a wall, or else this far along it.
    double range_m = 0;
    Millis duration{3000};
    /// How often a body inside is reported as staying, and takes the damage again.
    Millis pulse{500};
    /// It moves with the body that the aim met; with no range, with the attacker.
    bool follows = false;
    /// Each body that enters carries the hazard too, until the attack ends.
    bool spreads = false;
};

struct Weapon {
    std::string name;
    /// Index into the game's cooldown groups. Weapons of one group share one cooldown.
    std::uint8_t cooldown_group = 0;
    Millis cooldown{0};
    LayerMask layers = 0;
    /// For each pellet, direct hit, cut or pulse, before the hit group's multiplier.
    double damage = 0;
    /// Over the distance that a pellet or a projectile has travelled.
    Falloff falloff;
    std::variant<RayWeapon, ProjectileWeapon, MeleeWeapon, HazardWeapon> kind;
};

}  // namespace hantei
