#pragma once

#include "shared/game/game.hpp"
#include "shared/judge/live/outline.hpp"
#include "shared/judge/ruling.hpp"

namespace hantei::live {

class Step;

/// A sphere in flight.
class Projectile {
public:
    /// `lag` is how far the launch lies behind the present.
    Projectile(const Aim& aim, const ProjectileWeapon& weapon, Duration lag, TickRate rate);

    /// In the bodies' time: the lifetime, and whatever is made up within it.
    [[nodiscard]] Duration duration() const { return lifetime_ + lag_; }

    /// Returns a reason when the flight ends in this step: `Reason::none` for a hit.
    [[nodiscard]] std::optional<Reason> advance(const Step& step, Contacts& out);
    /// Visits its shapes at the end of the step that it has just taken.
    void outline(const Step& step, AttackShapeVisitor visit) const;

private:
    /// How long it has flown when the bodies have moved for `elapsed`.
    [[nodiscard]] double flight_s(Duration elapsed, TickRate rate) const;
    [[nodiscard]] Vec3 position(double flown_s, const ProjectileWeapon& weapon) const;

    Vec3 origin_, velocity_;
    Duration lifetime_;
    /// How much the bodies' time gains on the flight. Zero on the shooter's timeline.
    Duration lag_;
    double flown_m_ = 0;
};

}  // namespace hantei::live
