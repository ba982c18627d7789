#pragma once

#include <algorithm>
#include <cstdint>

#include "base/core/instant.hpp"

namespace hantei {

/// How fast match time passes: the host's real tick rate over the game's `tick_hz`, in 1024ths. It is below
/// one in slow motion, and on a host that cannot keep up.
struct Pace {
    static constexpr std::uint16_t real_time = 1024, slowest = real_time / 64, fastest = real_time * 8;

    std::uint16_t value = real_time;

    /// How much match time passes in this much real time. Spans beyond 13 days count as 13 days.
    [[nodiscard]] Nanos scale(Nanos real) const {
        constexpr Nanos longest{std::int64_t{1} << 50};
        return std::clamp(real, -longest, longest - Nanos{1}) * value / real_time;
    }

    friend bool operator==(Pace, Pace) = default;
};

}  // namespace hantei
