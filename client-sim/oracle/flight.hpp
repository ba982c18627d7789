#pragma once

#include "client-sim/oracle/oracle.hpp"

namespace hantei::sim {

/// A projectile's centre at one instant.
struct FlightState {
    Vec3 position{0}, velocity_mps{0};
    /// The length of its path so far.
    double flown_m = 0;
};

/// Free flight under gravity and quadratic drag, integrated by fourth-order Runge-Kutta in steps of 1 ms.
class Flight {
public:
    /// It is in the state `start` at `time`, in ticks.
    Flight(const ProjectileWeapon& weapon, double tick_hz, double time, const FlightState& start);

    [[nodiscard]] FlightState at(double time) const;
    /// When its path is this long, or `never` if that is not by the time `to`.
    [[nodiscard]] double time_of_length(double flown_m, double to) const;
    /// It is never faster between the two times. In metres a tick.
    [[nodiscard]] double top_speed(double from, double to) const;

private:
    [[nodiscard]] FlightState advanced(const FlightState& state, double dt_s) const;

    double gravity_mps2_, drag_per_m_, tick_hz_, start_;
    /// One for each step, as far as it has been asked about.
    mutable std::vector<FlightState> states_;
};

/// What the attack's charge leaves of a value that has `uncharged_share` with none.
[[nodiscard]] double charged_share(const Values& values, const Weapon& weapon,
                                   double Charge::*uncharged_share);

/// What the attack's charge leaves of its weapon's range.
[[nodiscard]] double charged_range_m(const Act& act, const Game& game, double range_m);

/// One for each pellet that goes its own way.
[[nodiscard]] std::vector<Vec3> directions_of(const Act& act);

/// From the attack's origin, at the speed that its values and its charge give.
[[nodiscard]] Flight launch(const Act& act, const Game& game, const Vec3& direction);

}  // namespace hantei::sim
