#pragma once

#include "shared/game/game.hpp"
#include "shared/judge/attack.hpp"
#include "shared/judge/attacker.hpp"

namespace hantei {

/// Where a driver's own screen has its vehicle. A driver predicts it, so it is ahead of the attack's view.
struct Drive {
    VehicleShift shift;
    Duration lead;
    /// From the attack's origin to the driver's eye at that time, in metres.
    double miss_m = 0;
    /// Whether the snapshots have yet to reach that time, so that later ones will give a better answer.
    bool is_extrapolated = false;
};

/// Finds when, from the tick `first` on, the attacker's eye passes nearest to the attack's origin. `drawn` is
/// its outermost ancestor as the view places it. Where the attacker has died or been put off the vehicle, it
/// keeps its last seat, as it does on its own screen. Nothing if the vehicle stands still.
[[nodiscard]] std::optional<Drive> fit_drive(const Attack& attack, const Attacker& attacker,
                                             const Body& drawn, Tick first, const Game& game,
                                             const History& history);

/// The body of one sample.
[[nodiscard]] std::optional<Body> body_at(Tick tick, EntityId entity, const Game& game,
                                          const History& history);

}  // namespace hantei
