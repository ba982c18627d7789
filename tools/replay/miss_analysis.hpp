#pragma once

#include "shared/judge/live_attack.hpp"
#include "shared/judge/shot.hpp"
#include "tools/replay/attack_record.hpp"

namespace hantei {

/// Follows one attack through the judge, and fills in its record's rays, path and closest approaches. It only
/// measures, and has no effect on the verdict.
class MissAnalysis {
public:
    /// `attack` has the view that it is judged in. The game and the history must outlive the analysis.
    MissAnalysis(const Attack& attack, const Attacker& attacker, SpreadSeed seed, const Game& game,
                 const History& history);

    void step(const LiveAttack& attack, AttackRecord& record) const;
    /// Call it as the replay gives the final verdict, before the history moves on.
    void finish(AttackRecord& record) const;
    [[nodiscard]] const Ignored& ignored() const { return ignored_; }

private:
    /// The record's place for the best approach to some of a body's soft capsules.
    struct Slot {
        std::optional<Approach>& best;
        /// It is for the capsules that are off, not for those that are on.
        bool is_off = false;
        /// An approach is of interest only if they overlap.
        bool needs_overlap = false;
    };

    /// Visits every body with capsules that the view places, where the attack meets it.
    void for_each_body(const View& view, FunctionRef<void(const Body&)> visit) const;
    void finish_shot(const RayWeapon& weapon, const std::vector<RuledContact>& contacts,
                     AttackRecord& record) const;
    void finish_path(const std::vector<RuledContact>& contacts, AttackRecord& record) const;
    /// A line that the attack took, and how far that line goes on beyond what stopped it.
    struct Line {
        Ray flown;
        double reach_m, radius_m;
        std::uint8_t pellet = 0;
    };
    /// Finds who the lines were aimed at, and who is in them behind the obstacle.
    void look_along(std::span<const Line> lines, const View& view, AttackRecord& record) const;
    [[nodiscard]] std::optional<Approach> approach(const Line& line, double from_m, double to_m,
                                                   MatchTime time, const Body& body,
                                                   bool is_off = false) const;
    /// Finds the closest approach to each body over the last step of the path.
    void sweep(AttackRecord& record) const;
    void sweep_body(const Trace& from, const Trace& to, const View& view, const Body& body,
                    const Slot& slot) const;
    [[nodiscard]] Trace between(const Trace& from, const Trace& to, double fraction) const;
    /// To the nearest of the body's soft capsules that are on, or of those that are off.
    [[nodiscard]] std::optional<Approach> approach(const Trace& trace, const Body& body,
                                                   bool is_off = false) const;
    /// Visits each slot that concerns this body.
    void for_each_slot(const Body& body, const View& view, AttackRecord& record,
                       FunctionRef<void(const Slot&)> visit) const;

    const Game& game_;
    const History& history_;
    const Weapon& weapon_;
    View view_;
    Vec3 origin_;
    Ignored ignored_;
    Pellets pellets_;
};

}  // namespace hantei
