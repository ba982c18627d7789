#pragma once

#include <algorithm>

#include "base/core/instant.hpp"

namespace hantei {

/// Makes the game's `now_ns` steady. When it jumps back, time goes on from where it was.
class SteadyTime {
public:
    /// For the call that begins a frame. Returns whether the game's clock has jumped back.
    bool advance(Instant given) {
        const bool has_jumped = shifted(given) < latest_ - max_disorder;
        if (has_jumped) offset_ = latest_ - given;
        latest_ = std::max(latest_, shifted(given));
        return has_jumped;
    }
    /// For any other call, whose instant may be a little older than the frame's.
    [[nodiscard]] Instant at(Instant given) const { return std::max(shifted(given), latest_ - max_disorder); }
    [[nodiscard]] Instant latest() const { return latest_; }

private:
    /// How far apart two threads' readings of one clock may reach the library.
    static constexpr Millis max_disorder{250};
    /// Instants stay below 2^62 ns, as the C API and recordings require.
    static constexpr Instant end{Nanos{(std::int64_t{1} << 62) - 1}};

    [[nodiscard]] Instant shifted(Instant given) const { return std::min(given + offset_, end); }

    Nanos offset_{};
    Instant latest_;
};

}  // namespace hantei
