#pragma once

#include "shared/judge/live/flight.hpp"
#include "shared/judge/live/mount.hpp"
#include "shared/judge/live/outline.hpp"
#include "shared/judge/shot.hpp"

namespace hantei::live {

class Step;

/// The spheres of one attack, in flight or at rest.
class Projectile {
public:
    /// The weapon must be a `ProjectileWeapon`. `lag` is how far the launch lies behind the present.
    Projectile(const Vec3& origin, const Pellets& directions, const Weapon& weapon,
               const AttackValues& values, Duration lag, TickRate rate);

    /// How long the attack lasts in the bodies' time: the projectile's lifetime, plus the lag that it catches
    /// up.
    [[nodiscard]] Duration duration() const { return lifetime_ + lag_; }

    /// Takes one step. If the last pellet ends in it, returns what blocked the first that was blocked, or
    /// else `Reason::none`.
    [[nodiscard]] std::optional<Reason> advance(const Step& step, Contacts& out);
    /// Sets off its explosion, if it has one, at the end of the step that it has just taken.
    void detonate(const Step& step, Contacts& out) const;
    /// Visits the pellets that are still in play.
    void for_each_place(AttackPlaceVisitor visit) const;
    /// Visits its shapes at the end of the step that it has just taken. A pellet that ended in that step is
    /// where it did.
    void outline(const Step& step, AttackShapeVisitor visit) const;
    [[nodiscard]] bool is_resting() const { return bullets_.front().state == State::resting; }

private:
    class Mover;

    /// A pellet is `ending` for the rest of the step in which it ended.
    enum class State : std::uint8_t { flying, resting, ending, ended };

    struct Bullet {
        Flight flight;
        double flown_m = 0;
        /// The wall that it is passing through ends when the flight is this long.
        double level_until_m = 0;
        /// As in `Pierced`.
        double cost_m = 0;
        std::uint8_t bodies = 0, obstacles = 0;
        std::uint8_t bounces = 0;
        State state = State::flying;
        /// Whether it may still overlap something that it was launched in, and is leaving.
        bool is_leaving = false;
        /// Whether its last bounce left it slow enough to rest.
        bool was_slow = false;
    };

    /// A part that one pellet does not touch again.
    struct Passed {
        /// In place of a part.
        static constexpr std::uint8_t soft_capsules = no_index, all_capsules = no_index - 1;

        EntityId entity;
        std::uint8_t part, pellet;
    };

    /// How many seconds the projectile has flown when the bodies have moved for `elapsed`.
    [[nodiscard]] double flight_s(Duration elapsed, TickRate rate) const;

    Duration lifetime_;
    /// The lag that the flight catches up. Zero unless the weapon has `catch_up`.
    Duration lag_;
    double range_m_;
    Reason blocked_by_ = Reason::none;
    /// While a single pellet rests on a body.
    std::optional<Mount> mount_;
    FixedVector<Bullet, max_pellets> bullets_;
    /// A pellet that finds this full stops.
    FixedVector<Passed, 96> passed_;
};

}  // namespace hantei::live
