#pragma once

#include <hantei/hantei.h>

#include <bit>
#include <concepts>
#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>

// What the golden matches share. They draw random numbers in separate statements or inside braces, since
// compilers order arguments differently.

namespace hantei::golden {

inline constexpr std::int64_t tick_ns = 15'625'000;

template <typename Handle>
using Owned = std::unique_ptr<Handle, void (*)(Handle*)>;

inline void check(hantei_status status) {
    if (status != HANTEI_OK) throw std::runtime_error(hantei_last_error());
}

/// The finaliser of SplitMix64.
inline std::uint64_t mix(std::uint64_t x) {
    x = (x ^ x >> 30) * 0xBF58'476D'1CE4'E5B9;
    x = (x ^ x >> 27) * 0x94D0'49BB'1331'11EB;
    return x ^ x >> 31;
}

class Dice {
public:
    std::uint64_t below(std::uint64_t limit) { return mix(state_ += 0x9E37'79B9'7F4A'7C15) % limit; }
    bool one_in(std::uint64_t count) { return below(count) == 0; }
    double within(double limit) { return (static_cast<double>(below(1 << 21)) / (1 << 20) - 1) * limit; }
    hantei_vec3 around(const hantei_vec3& point, double limit) {
        return {point.x + within(limit), point.y + within(limit), point.z + within(limit)};
    }

private:
    std::uint64_t state_ = 0;
};

inline std::uint64_t bits_of(double value) {
    return std::bit_cast<std::uint64_t>(value);
}
std::uint64_t bits_of(std::integral auto value) {
    return static_cast<std::uint64_t>(value);
}

template <typename... Values>
void add_to_hash(std::uint64_t& hash, Values... values) {
    ((hash = mix(hash + bits_of(values) + 1)), ...);
}

inline void add_to_hash(std::uint64_t& hash, const hantei_values& v) {
    add_to_hash(hash, v.spread_degrees, v.speed_mps, v.range_m, v.damage_scale, v.play_rate, v.cooldown_ms);
    add_to_hash(hash, v.charge_ms, v.added_velocity.x, v.added_velocity.y, v.added_velocity.z);
}

inline void add_to_hash(std::uint64_t& hash, const hantei_launch& launch) {
    add_to_hash(hash, launch.number, launch.player, launch.attacker, launch.weapon, launch.time, launch.tag);
    for (const hantei_vec3& v : {launch.origin, launch.direction}) {
        add_to_hash(hash, v.x, v.y, v.z);
    }
    add_to_hash(hash, launch.values);
}

inline void add_to_hash(std::uint64_t& hash, const hantei_verdict& verdict) {
    const auto add = [&hash](auto... values) { add_to_hash(hash, values...); };
    add(verdict.number, verdict.player, verdict.attacker, verdict.weapon, verdict.outcome, verdict.reason);
    add(verdict.asked, verdict.used, verdict.clamped, verdict.inexact, verdict.contact_count, verdict.tag);
    add_to_hash(hash, verdict.values);
    for (const hantei_attack_contact& c : std::span(verdict.contacts, verdict.contact_count)) {
        add(c.point.x, c.point.y, c.point.z, c.normal.x, c.normal.y, c.normal.z);
        add(c.facing.x, c.facing.y, c.facing.z, c.facing.w, c.distance, c.damage, c.dealt, c.health, c.time);
        add(c.entity, c.life, c.flags, c.kind, c.hit, c.pellet, c.rig, c.capsule, c.group, c.material);
    }
}

}  // namespace hantei::golden
