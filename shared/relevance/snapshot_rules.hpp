#pragma once

#include "shared/game/rules.hpp"
#include "shared/geometry/vector.hpp"

// The game's rules in the units that relevance works in.

namespace hantei {

/// A body that is in range stays so up to this multiple of the distance.
inline constexpr double range_hysteresis = 1.1;

/// Nothing if distance does not count.
[[nodiscard]] inline std::optional<double> range_of(const SnapshotRules& rules) {
    if (rules.relevance == RelevanceRule::everyone) return std::nullopt;
    if (rules.relevance == RelevanceRule::sight) return rules.distance_m;
    return rules.distance_m.value_or(SnapshotRules::default_distance_m);
}

[[nodiscard]] inline bool is_within(const Vec3& a, const Vec3& b, double distance_m) {
    return length_squared(a - b) <= distance_m * distance_m;
}

/// Rounded down, but at least 1.
[[nodiscard]] inline std::int64_t ticks_in(Millis span, const TimeRules& time) {
    return std::max<std::int64_t>(span.count() * time.tick_rate.hz / 1000, 1);
}

}  // namespace hantei
