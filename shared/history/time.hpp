#pragma once

#include <compare>
#include <cstdint>

#include "base/core/instant.hpp"

// Match time is an integer count of ticks and 16-bit fractions, so it is as exact after a month as at the
// start.

namespace hantei {

inline constexpr std::int64_t fractions_per_tick = 1 << 16;

/// The host's own tick number.
struct Tick {
    std::int64_t number = 0;

    friend auto operator<=>(Tick, Tick) = default;
    friend Tick operator+(Tick tick, std::int64_t ticks) { return {tick.number + ticks}; }
    friend Tick operator-(Tick tick, std::int64_t ticks) { return {tick.number - ticks}; }
    friend std::int64_t operator-(Tick a, Tick b) { return a.number - b.number; }
};

/// Ticks from outside lie from zero to this (35 years at 1,000 Hz), so that no sum of times overflows.
inline constexpr Tick max_tick{std::int64_t{1} << 40};

/// A length of match time.
struct Duration {
    std::int64_t fractions = 0;

    [[nodiscard]] static constexpr Duration ticks(std::int64_t count) { return {count * fractions_per_tick}; }

    friend auto operator<=>(Duration, Duration) = default;
    friend Duration operator+(Duration a, Duration b) { return {a.fractions + b.fractions}; }
    friend Duration operator-(Duration a, Duration b) { return {a.fractions - b.fractions}; }
};

struct MatchTime {
    std::int64_t fractions = 0;

    [[nodiscard]] static constexpr MatchTime at(Tick tick) { return {tick.number * fractions_per_tick}; }
    /// The tick at or before this time.
    [[nodiscard]] constexpr Tick tick() const { return {fractions >> 16}; }

    friend auto operator<=>(MatchTime, MatchTime) = default;
    friend MatchTime operator+(MatchTime time, Duration d) { return {time.fractions + d.fractions}; }
    friend MatchTime operator-(MatchTime time, Duration d) { return {time.fractions - d.fractions}; }
    friend Duration operator-(MatchTime a, MatchTime b) { return {a.fractions - b.fractions}; }
};

/// A counter of the host's stalls, pauses and map changes. Times compare only within one epoch. Zero means
/// that none has begun.
enum class Epoch : std::uint32_t { none = 0 };

/// Converts between match time and the caller's clock, rounding toward zero.
struct TickRate {
    std::int64_t hz = 64;

    [[nodiscard]] constexpr Duration duration(Nanos span) const {
        const std::int64_t per_second = hz * fractions_per_tick;
        return {span.count() / billion * per_second + span.count() % billion * per_second / billion};
    }
    [[nodiscard]] constexpr Nanos nanos(Duration span) const {
        const std::int64_t per_second = hz * fractions_per_tick;
        return Nanos(span.fractions / per_second * billion +
                     span.fractions % per_second * billion / per_second);
    }
    [[nodiscard]] constexpr double seconds(Duration span) const {
        return static_cast<double>(span.fractions) / static_cast<double>(hz * fractions_per_tick);
    }

private:
    static constexpr std::int64_t billion = 1'000'000'000;
};

}  // namespace hantei
