#pragma once

#include "shared/judge/shot.hpp"
#include "tools/replay/attack_record.hpp"
#include "tools/replay/pellet_paths.hpp"

namespace hantei {

[[nodiscard]] inline Vec3 centre_of(const AttackShape& shape) {
    if (const auto* capsule = std::get_if<Capsule>(&shape)) return lerp(capsule->a, capsule->b, 0.5);
    return std::get<OrientedBox>(shape).centre;
}

/// Follows one attack through the judge, and fills in its record's rays and closest approaches. It only
/// measures, and has no effect on the verdict. Its memory does not grow with the attack's age.
class MissAnalysis {
public:
    /// `attack` has the view that it is judged in. The game and the history must outlive the analysis.
    MissAnalysis(const Attack& attack, const Attacker& attacker, SpreadSeed seed, const Game& game,
                 const History& history);

    void step(const LiveAttack& attack, AttackRecord& record);
    /// Call it with each verdict of the replay.
    void note(const Verdict& verdict);
    /// Call it after the final one, before the history moves on.
    void finish(AttackRecord& record);
    [[nodiscard]] const Ignored& ignored() const { return ignored_; }

private:
    /// Where an attack is at one time: a projectile's sphere, a blade, or a hazard's volume.
    struct Trace {
        MatchTime time;
        AttackShape shape;
        std::uint8_t pellet = 0;
    };
    /// The record's place for the best approach to some of a body's soft capsules.
    struct Slot {
        std::optional<Approach>& best;
        /// It is for the capsules that are off, not for those that are on.
        bool is_off = false;
        /// An approach is of interest only if they overlap.
        bool needs_overlap = false;

        /// The widest gap that is of interest.
        [[nodiscard]] double limit_m() const { return needs_overlap ? 0 : best ? best->gap_m : HUGE_VAL; }
    };
    /// A line that the attack took, and how far that line goes on beyond what stopped it.
    struct Line {
        Ray flown;
        double reach_m, radius_m;
        std::uint8_t pellet = 0;
    };

    static void keep_nearer(std::optional<Approach>& best, const std::optional<Approach>& other) {
        if (other && (!best || other->gap_m < best->gap_m)) best = other;
    }
    /// Visits every body with capsules that may touch the place between the view's two samples, where the
    /// attack meets it.
    void for_each_body_near(const Capsule& place, const View& view,
                            FunctionRef<void(const Body&)> visit) const;
    /// Visits, perhaps more than once, every body that may overlap the shape or be nearer to it than `best`,
    /// which `visit` updates. The shape can move by `slack_m`.
    void for_each_rival(const AttackShape& shape, double slack_m, const std::optional<Approach>& best,
                        const View& view, FunctionRef<void(const Body&)> visit) const;
    [[nodiscard]] bool is_target(const Body& body, const View& view) const {
        return !ignored_.capsules(body.state(), view, history_);
    }
    /// Visits each slot that concerns this body.
    void for_each_slot(const Body& body, const View& view, AttackRecord& record,
                       FunctionRef<void(const Slot&)> visit) const;
    /// To the nearest of the body's soft capsules that are on, or of those that are off. Nothing if the gap
    /// is over `limit_m`.
    [[nodiscard]] std::optional<Approach> approach(const Trace& trace, const Body& body, bool is_off = false,
                                                   double limit_m = HUGE_VAL) const;
    [[nodiscard]] static Trace piece_of(const Line& line, double from_m, double to_m, MatchTime time);

    /// Measures a shape that is there for one instant.
    void measure(const Trace& trace, const View& view, AttackRecord& record) const;
    /// Finds who the line was aimed at, and who is in it behind the obstacle.
    void look_along(const Line& line, const View& view, AttackRecord& record) const;
    void follow(const PelletPaths::Stretch& stretch, AttackRecord& record);
    void watch_trigger(const Trace& trace, const Trigger& trigger, AttackRecord& record) const;
    void follow_move(const LiveAttack& attack, AttackRecord& record);
    /// Measures `strokes_` up to this time, and forgets them.
    void sweep_strokes(MatchTime end, AttackRecord& record);
    void follow_held(const Ray& aim, const Trace& volume, AttackRecord& record) const;

    void finish_shot(const RayWeapon& weapon, std::span<const TimedContact> contacts,
                     AttackRecord& record) const;
    void finish_path(std::span<const TimedContact> contacts, AttackRecord& record);
    void finish_blast(const TimedContact& explosion, AttackRecord& record) const;

    /// How much nearer to such a body the attack can be than it is at the middle of a stretch.
    [[nodiscard]] double closing_m(const Trace& from, const Trace& to, const Rig& rig, double scale) const;
    /// Finds the closest approach to each body over one stretch of the path.
    void sweep(const Trace& from, const Trace& to, AttackRecord& record) const;
    void sweep_body(const Trace& from, const Trace& to, const View& view, const Body& body,
                    const Slot& slot) const;
    [[nodiscard]] Trace between(const Trace& from, const Trace& to, double fraction) const;

    const Game& game_;
    const History& history_;
    const Weapon& weapon_;
    View view_;
    Vec3 origin_;
    Ignored ignored_;
    /// Of a ray.
    Pellets pellets_;
    double range_m_;
    bool has_hit_ = false;
    /// Of a projectile: its paths, and the way that each pellet last flew.
    std::optional<PelletPaths> paths_;
    std::vector<Ray> headings_;
    /// Of a swing or a hazard: the two ends of its latest step.
    std::optional<Trace> before_, latest_;
    /// Of a move: the two ends of each stroke of its latest step.
    std::vector<std::pair<Trace, Trace>> strokes_;
};

}  // namespace hantei
