#include "client-sim/oracle/flight.hpp"

namespace hantei::sim {
namespace {

constexpr double step_s = 0.001;

}  // namespace

Flight::Flight(const ProjectileWeapon& weapon, double tick_hz, double time, const FlightState& start)
    : gravity_mps2_(weapon.gravity_mps2),
      drag_per_m_(weapon.drag_per_m),
      tick_hz_(tick_hz),
      start_(time),
      states_{start} {}

FlightState Flight::advanced(const FlightState& state, double dt_s) const {
    const auto acceleration = [&](const Vec3& velocity) {
        return -up * gravity_mps2_ - velocity * (drag_per_m_ * glm::length(velocity));
    };
    const auto weighted = [&](const auto& k1, const auto& k2, const auto& k3, const auto& k4) {
        return (k1 + (k2 + k3) * 2.0 + k4) * (dt_s / 6);
    };
    const Vec3 v1 = state.velocity_mps, a1 = acceleration(v1);
    const Vec3 v2 = v1 + a1 * (dt_s / 2), a2 = acceleration(v2);
    const Vec3 v3 = v1 + a2 * (dt_s / 2), a3 = acceleration(v3);
    const Vec3 v4 = v1 + a3 * dt_s, a4 = acceleration(v4);
    return {state.position + weighted(v1, v2, v3, v4), v1 + weighted(a1, a2, a3, a4),
            state.flown_m + weighted(glm::length(v1), glm::length(v2), glm::length(v3), glm::length(v4))};
}

FlightState Flight::at(double time) const {
    const double flown_s = std::max(time - start_, 0.0) / tick_hz_;
    const auto steps = static_cast<std::size_t>(flown_s / step_s);
    while (states_.size() <= steps) {
        states_.push_back(advanced(states_.back(), step_s));
    }
    return advanced(states_[steps], flown_s - static_cast<double>(steps) * step_s);
}

double Flight::time_of_length(double flown_m, double to) const {
    if (flown_m == never || at(to).flown_m < flown_m) return never;
    constexpr int bisections = 48;
    double from = start_;
    for (int i = 0; i < bisections; ++i) {
        const double middle = (from + to) / 2;
        (at(middle).flown_m < flown_m ? from : to) = middle;
    }
    return to;
}

double Flight::top_speed(double from, double to) const {
    // Drag only ever slows it.
    return (glm::length(at(from).velocity_mps) + std::abs(gravity_mps2_) * (to - from) / tick_hz_) / tick_hz_;
}

double charged_share(const Values& values, const Weapon& weapon, double Charge::*uncharged_share) {
    if (!weapon.charge) return 1;
    const Charge& charge = *weapon.charge;
    return glm::mix(charge.*uncharged_share, 1.0,
                    values.charge_ms / static_cast<double>(charge.full.count()));
}

double charged_range_m(const Act& act, const Game& game, double range_m) {
    if (range_m == never) return never;
    return range_m * charged_share(act.values, game.weapons[act.weapon], &Charge::range_share);
}

std::vector<Vec3> directions_of(const Act& act) {
    return act.pellets.empty() ? std::vector{act.aim.direction} : act.pellets;
}

Flight launch(const Act& act, const Game& game, const Vec3& direction) {
    const Weapon& weapon = game.weapons[act.weapon];
    const auto& projectile = std::get<ProjectileWeapon>(weapon.kind);
    const double speed_mps = act.values.speed_mps.value_or(projectile.speed_mps) *
                             charged_share(act.values, weapon, &Charge::speed_share);
    return {projectile,
            static_cast<double>(game.rules.time.tick_rate.hz),
            act.view,
            {act.aim.origin, direction * speed_mps + act.values.added_velocity_mps}};
}

}  // namespace hantei::sim
