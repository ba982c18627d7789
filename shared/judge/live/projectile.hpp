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
    Projectile(const Vec3& origin, const Vec3& aim, const ProjectileWeapon& weapon, Duration lag,
               TickRate rate);

    /// How long the attack lasts in the bodies' time: the projectile's lifetime, plus the lag that it catches
    /// up.
    [[nodiscard]] Duration duration() const { return lifetime_ + lag_; }

    /// Takes one step. If the flight ends in it, returns what blocked it, or `Reason::none` for a hit.
    [[nodiscard]] std::optional<Reason> advance(const Step& step, Contacts& out);
    /// Visits the attack's shapes at the end of the step that it has just taken.
    void outline(const Step& step, AttackShapeVisitor visit) const;

private:
    /// How many seconds the projectile has flown when the bodies have moved for `elapsed`.
    [[nodiscard]] double flight_s(Duration elapsed, TickRate rate) const;
    [[nodiscard]] Vec3 position(double flown_s, const ProjectileWeapon& weapon) const;

    Vec3 origin_, velocity_;
    Duration lifetime_;
    /// The lag that the flight catches up. Zero unless the weapon has `catch_up`.
    Duration lag_;
    double flown_m_ = 0;
    /// Whether it may still overlap something that it was launched in, and is leaving.
    bool is_leaving_;
};

}  // namespace hantei::live
