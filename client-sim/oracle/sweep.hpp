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

/// What a mover goes on through.
enum class Passage : std::uint8_t {
    /// Those whom it hurts.
    blade,
    /// Nothing.
    projectile,
    /// All but the walls that cannot be pierced. The caller works out how far it really gets.
    bullet,
};

/// A projectile or a blade.
struct Mover {
    FunctionRef<Capsule(double time)> at;
    /// No point of it is faster during the step, in metres a tick.
    FunctionRef<double(const Step&)> speed;
    /// Asked when it touches a figure that can be hurt.
    FunctionRef<Answer(const Figure&, double time)> hurts;
    Passage passage = Passage::blade;

    /// While a projectile overlaps something from its launch on and is moving away from it, only its centre
    /// can touch that thing.
    [[nodiscard]] bool is_projectile() const { return passage != Passage::blade; }
};

/// Everything that the mover meets, until something is sure to have stopped it.
[[nodiscard]] std::vector<Encounter> sweep(const Screen& screen, const Mover& mover);
/// The same for a sphere in flight.
[[nodiscard]] std::vector<Encounter> sweep(const Screen& screen, const Flight& flight, double radius_m,
                                           Passage passage);

/// Those whom it hurts before it is stopped.
[[nodiscard]] Seen victims_among(const std::vector<Encounter>& encounters, bool stops_in_victim);

}  // namespace hantei::sim
