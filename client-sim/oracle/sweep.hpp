#pragma once

#include "client-sim/oracle/flight.hpp"
#include "client-sim/oracle/screen.hpp"

namespace hantei::sim {

/// The first time from `from` to `to` at which a gap is down to `level_m`, or `never`. The gap must change by
/// at most `speed` a tick. Each step is as long as the gap is sure to last, and at least a tenth of a graze.
[[nodiscard]] double first_time_within(double level_m, double from, double to, double speed,
                                       FunctionRef<double(double time)> gap_at);

/// One tick's part of an attack's life, or less at either end of it.
struct Step {
    double from = 0, to = 0;

    [[nodiscard]] static Step first(const Screen& screen) { return Step{0, screen.act().view}.next(screen); }
    [[nodiscard]] Step next(const Screen& screen) const {
        return {to, std::min(std::floor(to) + 1, screen.end())};
    }
    [[nodiscard]] bool exists() const { return from < to; }
};

/// What a projectile goes on through.
enum class Passage : std::uint8_t {
    /// Nothing.
    projectile,
    /// All but the walls that cannot be pierced. The caller works out how far it really gets.
    bullet,
};

/// Everything that a sphere in flight meets, until something is sure to have stopped it. While it overlaps
/// something from its launch on and is moving away from it, only its centre can touch that thing.
[[nodiscard]] std::vector<Encounter> sweep(const Screen& screen, const Flight& flight, double radius_m,
                                           Passage passage);

/// Whom it hurts, given that the first thing which it meets stops it.
[[nodiscard]] Seen victims_among(const std::vector<Encounter>& encounters);

}  // namespace hantei::sim
