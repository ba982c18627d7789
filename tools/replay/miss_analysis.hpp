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

private:
    /// Visits every body that the view places, where the attack meets it.
    void for_each_body(const View& view, FunctionRef<void(const Body&)> visit) const;
    void finish_shot(const RayWeapon& weapon, const std::vector<RuledContact>& contacts,
                     AttackRecord& record) const;
    void finish_path(const std::vector<RuledContact>& contacts, AttackRecord& record) const;
    /// Finds the closest approach to each body over the last step of the path.
    void sweep(AttackRecord& record) const;
    [[nodiscard]] Trace between(const Trace& from, const Trace& to, double fraction) const;
    [[nodiscard]] std::optional<Approach> approach(const Trace& trace, const Body& body) const;
    /// Where the record keeps its best approach to such a body, or null if that is of no interest.
    [[nodiscard]] std::optional<Approach>* slot_for(const Body& body, const View& view,
                                                    AttackRecord& record) const;

    const Game& game_;
    const History& history_;
    const Weapon& weapon_;
    View view_;
    Vec3 origin_;
    Ignored ignored_;
    Pellets pellets_;
};

}  // namespace hantei
