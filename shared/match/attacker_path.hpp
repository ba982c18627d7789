#pragma once

#include "shared/game/game.hpp"
#include "shared/judge/attacker.hpp"
#include "shared/judge/inexact.hpp"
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

class AttackerPath {
public:
    /// All three must outlive the path, which runs up to the history's newest tick.
    AttackerPath(const Attack& attack, const Game& game, const History& history);

    /// The newest life on the path that ended before `later` began, or the newest of all.
    [[nodiscard]] std::optional<LifeSpan> life_before(const LifeSpan* later = nullptr) const;

    /// The attacker as it was where this life came nearest to the attack's origin. That must be within the
    /// weapon's tolerance, with no wall or door between.
    ///
    /// `awaited` is given once no more samples can be waited for, and is how far the path should have
    /// reached. The tolerance then grows wherever samples are missing, by what the body could have run. They
    /// are missing too after a teleport or a death, for the place from which the player ran on unawares.
    [[nodiscard]] Result<Attacker, Rejection> locate(const LifeSpan& life,
                                                     std::optional<MatchTime> awaited = {}) const;

    /// Whether a client that knows less of the path could have resolved the attacker otherwise.
    [[nodiscard]] Inexact doubt_about(const Attacker& attacker) const;
    /// How far the eye of this life has strayed from its first place on the path, in metres.
    [[nodiscard]] double distance_moved(const LifeSpan& life) const;

private:
    struct Point;

    [[nodiscard]] std::optional<Point> point_at(Tick tick, const Body* drawn_vehicle) const;
    [[nodiscard]] std::optional<Point> nearest(const LifeSpan& life, const Body* drawn_vehicle,
                                               std::optional<MatchTime> awaited) const;
    [[nodiscard]] double slack_m(const Point& point, Duration missing) const;
    [[nodiscard]] Duration time_stale(const Point& point) const;
    [[nodiscard]] bool is_in_sight(const Point& point, const Attacker& attacker) const;
    [[nodiscard]] std::optional<Body> as_drawn(EntityId entity) const;

    const Attack& attack_;
    const Game& game_;
    const History& history_;
    Vec3 origin_;
    double tolerance_m_;
    /// The tick of the earliest sample that the client can have drawn its own body from.
    Tick first_;
};

}  // namespace hantei
