#include <sodium/crypto_shorthash_siphash24.h>

#include "shared/game/filled_in.hpp"
#include "shared/geometry/trig.hpp"
#include "shared/judge/shot.hpp"

namespace hantei {
namespace {

/// Two uniform random numbers, from 0 to under 1.
struct Draw {
    double outward, around;
};

/// Draws with SipHash, keyed by the seed, so that the pellets that a client sees tell it nothing of a secret
/// seed.
Draw draw_for(SpreadSeed seed, AttackNumber number, std::size_t pellet) {
    std::uint8_t key[crypto_shorthash_siphash24_KEYBYTES] = {}, counter[9],
                 hash[crypto_shorthash_siphash24_BYTES];
    for (std::size_t i = 0; i < 8; ++i) {
        key[i] = static_cast<std::uint8_t>(static_cast<std::uint64_t>(seed) >> (8 * i));
        counter[i] = static_cast<std::uint8_t>(number >> (8 * i));
    }
    counter[8] = static_cast<std::uint8_t>(pellet);
    crypto_shorthash_siphash24(hash, counter, sizeof counter, key);
    const auto unit_interval = [](const std::uint8_t* bytes) {
        return (bytes[0] + 0x1p8 * bytes[1] + 0x1p16 * bytes[2] + 0x1p24 * bytes[3]) * 0x1p-32;
    };
    return {unit_interval(hash), unit_interval(hash + 4)};
}

/// A basis with +Z along the aim and +X level, so that a pattern looks the same on screen wherever it is
/// aimed.
Basis axes_about(const Vec3& aim) {
    const Vec3 level{aim.z, 0, -aim.x};
    const Vec3 x = length_squared(level) > 0 ? normalised(level) : Vec3{1, 0, 0};
    return {x, cross(aim, x), aim};
}

}  // namespace

Pellets pellet_directions(const Attack& attack, SpreadSeed seed, const Weapon& weapon) {
    if (!attack.pellets.empty()) return attack.pellets;
    Pellets pellets;
    const std::size_t count = std::min<std::size_t>(pellet_rules(weapon).value().pellets, max_pellets);
    const double spread_degrees = judged_value(weapon, attack.values, Varied::spread_degrees);
    if (spread_degrees == 0) {
        while (pellets.size() < count) {
            pellets.push_back(attack.aim.direction);
        }
        return pellets;
    }

    // Uniform sampling of a spherical cap: equal slices of a sphere have equal areas, so `drop`, which is 1 -
    // cos(angle from the aim), is drawn uniformly.
    const double half_sine = sin_cos_degrees(spread_degrees / 2).sin;
    const double rim_drop = 2 * half_sine * half_sine;
    const Basis axes = axes_about(decode(attack.aim.direction));
    while (pellets.size() < count) {
        const Draw draw = draw_for(seed, attack.number, pellets.size());
        const double drop = rim_drop * draw.outward;
        const double out = std::sqrt(drop * (2 - drop));
        const SinCos turn = sin_cos_degrees(360 * draw.around);
        const Vec3 direction = axes.to_world({out * turn.cos, out * turn.sin, 1 - drop});
        pellets.push_back(quantise_direction(direction).value_or(attack.aim.direction));
    }
    return pellets;
}

}  // namespace hantei
