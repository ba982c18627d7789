#pragma once

#include "shared/judge/live_attack.hpp"
#include "shared/match/verdict.hpp"

namespace hantei {

/// Turns a projectile's steps and contacts into straight stretches, pellet by pellet. A step's contacts come
/// after the step itself, so its stretches are given only at the next step, or by `flush`.
class PelletPaths {
public:
    /// Where a sphere's centre is.
    struct Point {
        MatchTime time;
        Vec3 centre{0};
    };
    struct Stretch {
        std::uint8_t pellet = 0;
        Point from, to;
        /// It lies still, or is stuck to a body, so it can hit nobody.
        bool is_at_rest = false;
        /// `to` is where it bounced, came to rest or ended.
        bool ends_at_corner = false;
    };
    using Visitor = FunctionRef<void(const Stretch&)>;

    /// The game must outlive it.
    PelletPaths(const Game& game, double radius_m) : game_(game), radius_m_(radius_m) {}

    /// Call it at the launch, and after each step.
    void step(const LiveAttack& attack, const History& history, Visitor visit);
    void note(const Verdict& verdict);
    void flush(Visitor visit);

private:
    struct Pellet {
        /// The end of the last stretch that was given.
        Point last;
        double speed_mps = 0;
        /// Of the latest step.
        std::vector<Point> corners{};
        std::optional<Point> next{};
        bool is_in_play = true, was_at_rest = false, is_at_rest = false;
    };

    const Game& game_;
    double radius_m_;
    std::vector<Pellet> pellets_;
};

}  // namespace hantei
