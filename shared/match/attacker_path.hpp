#pragma once

#include "shared/game/game.hpp"
#include "shared/judge/attacker.hpp"
#include "shared/judge/inexact.hpp"
#include "shared/match/drive.hpp"
#include "shared/match/rejection.hpp"

// An honest client draws its own body somewhere on that body's path from the attack's view time to its
// arrival: at the start if someone else moves it, as for a passenger, and at the end if it predicts its own
// movement. So an attack is checked against that whole path, which the match and the client's prediction both
// do here.

namespace hantei {

/// The part of the attacker's path that lies in one life.
struct LifeSpan {
    Tick first, last;
    /// The sample at `last`.
    PoseHead head;
    /// Whether it goes on in the newest closed tick, and so has been neither replaced nor removed.
    bool is_current = false;
    /// Whether its team and its parent are the same throughout.
    bool is_uniform = true;
};

/// How long the match has waited for an attacker's samples, once it can wait no more.
struct Overdue {
    /// How far the path should have reached.
    MatchTime awaited;
    /// For how long an honest player can run on before it hears of its teleport or its death.
    Duration unaware;
};

class AttackerPath {
public:
    /// All three must outlive the path, which runs up to the history's newest tick.
    AttackerPath(const Attack& attack, const Game& game, const History& history);

    /// The newest life on the path that ended before `later` began, or the newest of all.
    [[nodiscard]] std::optional<LifeSpan> life_before(const LifeSpan* later = nullptr) const;

    /// The attacker as it was where this life came nearest to the attack's origin, of the places that are
    /// within the weapon's tolerance with no wall or door between. It has no shift.
    ///
    /// Once `overdue`, the tolerance grows wherever samples are missing, by what the body could have run.
    /// They are missing too after a teleport or a death, for the place from which the player ran on unawares.
    [[nodiscard]] Result<Attacker, Rejection> locate(const LifeSpan& life,
                                                     const std::optional<Overdue>& overdue = {}) const;

    /// Nothing unless the origin shows that the attacker predicts the vehicle that it rides.
    [[nodiscard]] std::optional<Drive> drive_of(const Attacker& attacker, const LifeSpan& life) const;
    /// Whether the attack can meet anything that a shift of the attacker's vehicle moves.
    [[nodiscard]] bool depends_on_shift(const Attacker& attacker) const;

    /// Whether a client that knows less of the path could have resolved the attacker otherwise, in a way that
    /// changes what the attack hits.
    [[nodiscard]] Inexact doubt_about(const Attacker& attacker) const;
    /// Whether `could_run_to_origin` holds for any life but the attacker's.
    [[nodiscard]] bool fits_another_life(const Attacker& attacker, MatchTime arrival) const;
    /// Whether this life could have run to the origin from one of its samples, for an attack that arrives
    /// then. A client takes any other origin for a possible respawn.
    [[nodiscard]] bool could_run_to_origin(const LifeSpan& life, MatchTime arrival) const;
    /// How far the eye of this life has strayed from its first place on the path, in metres.
    [[nodiscard]] double distance_moved(const LifeSpan& life) const;

private:
    struct Point;

    [[nodiscard]] std::optional<Point> point_at(Tick tick, const Body* drawn_vehicle) const;
    void for_each_point(const LifeSpan& life, const Body* drawn_vehicle,
                        const std::optional<Overdue>& overdue, FunctionRef<void(const Point&)> visit) const;
    [[nodiscard]] std::optional<Point> nearest(const LifeSpan& life, const Body* drawn_vehicle,
                                               const std::optional<Overdue>& overdue) const;
    [[nodiscard]] double slack_m(const Point& point, Duration missing) const;
    [[nodiscard]] Duration time_stale(const Point& point) const;
    [[nodiscard]] bool is_in_sight(const Point& point, const Attacker& attacker) const;
    [[nodiscard]] std::optional<Body> as_drawn(EntityId entity) const;

    const Attack& attack_;
    const Game& game_;
    const History& history_;
    /// For a move, the root takes the place of the eye.
    bool is_move_;
    Vec3 origin_;
    double tolerance_m_;
    /// The tick of the earliest sample that the client can have drawn its own body from.
    Tick first_;
};

}  // namespace hantei
