#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "shared/geometry/vector.hpp"

// A weapon is a template, and an attack fills it in. The values are floats, so every judge reads the same
// bits.

namespace hantei {

/// The values that can vary from attack to attack, within bounds.
enum class Varied : std::uint8_t {
    spread_degrees,
    speed_mps,
    range_m,
    damage_scale,
    play_rate,
    cooldown_ms,
    /// The length of `AttackValues::added_velocity`.
    added_speed_mps,
};
inline constexpr std::size_t varied_count = 7;

inline constexpr std::array<Varied, varied_count> all_varied{
    Varied::spread_degrees, Varied::speed_mps,   Varied::range_m,        Varied::damage_scale,
    Varied::play_rate,      Varied::cooldown_ms, Varied::added_speed_mps};

/// The key in a weapon's `bounds`.
[[nodiscard]] constexpr const char* name(Varied value) {
    constexpr std::array names{"spread_degrees", "speed_mps",   "range_m",        "damage_scale",
                               "play_rate",      "cooldown_ms", "added_speed_mps"};
    return names[static_cast<std::size_t>(value)];
}

/// Both ends are included.
struct Interval {
    double low = 0, high = 0;

    /// The ends are rounded as an attack's values are, so that an end itself is always inside.
    [[nodiscard]] bool contains(double value) const {
        const auto rounded = static_cast<float>(value);
        return rounded >= static_cast<float>(low) && rounded <= static_cast<float>(high);
    }
    friend bool operator==(const Interval&, const Interval&) = default;
};

/// The most and the least that any weapon can allow.
[[nodiscard]] constexpr Interval limits_of(Varied value) {
    constexpr std::array<Interval, varied_count> limits{
        {{0, 89}, {0.01, 10'000}, {0.01, 20'000}, {0, 1000}, {0.1, 10}, {0, 3'600'000}, {0, 10'000}}};
    return limits[static_cast<std::size_t>(value)];
}

struct ValueBounds {
    std::array<std::optional<Interval>, varied_count> intervals{};

    [[nodiscard]] auto& operator[](Varied value) { return intervals[static_cast<std::size_t>(value)]; }
    [[nodiscard]] const auto& operator[](Varied value) const {
        return intervals[static_cast<std::size_t>(value)];
    }
    friend bool operator==(const ValueBounds&, const ValueBounds&) = default;
};

/// The longest that a weapon can take to charge.
inline constexpr double max_charge_ms = 60'000;

/// What one attack fills in. The wire carries this same layout.
struct AttackValues {
    static constexpr float not_given = -1;

    /// In the order of `Varied`. Where it is `not_given`, the weapon's own value applies.
    std::array<float, varied_count - 1> given{not_given, not_given, not_given,
                                              not_given, not_given, not_given};
    /// For how long the weapon was charged. If it is `not_given`, admission fills in the time that it was
    /// held.
    float charge_ms = not_given;
    /// Added to a projectile's launch velocity, in metres per second.
    std::array<float, 3> added_velocity{};

    [[nodiscard]] Vec3 velocity() const { return {added_velocity[0], added_velocity[1], added_velocity[2]}; }
    [[nodiscard]] float& operator[](Varied value) { return given[static_cast<std::size_t>(value)]; }
    [[nodiscard]] std::optional<double> find(Varied value) const {
        if (value == Varied::added_speed_mps) return length(velocity());
        const float number = given[static_cast<std::size_t>(value)];
        return number == not_given ? std::nullopt : std::optional<double>(number);
    }
    /// Whether every value is within `limits_of`, as those from outside must be.
    [[nodiscard]] bool is_valid() const {
        for (const Varied value : all_varied) {
            if (const auto number = find(value); number && !limits_of(value).contains(*number)) return false;
        }
        return charge_ms == not_given || (charge_ms >= 0 && charge_ms <= max_charge_ms);
    }
    friend bool operator==(const AttackValues&, const AttackValues&) = default;
};

}  // namespace hantei
