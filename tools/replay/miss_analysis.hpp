#pragma once

#include "shared/judge/live_attack.hpp"
#include "shared/judge/shot.hpp"
#include "tools/replay/attack_record.hpp"

namespace hantei {

/// Follows one attack through the judge, and fills in its dossier's rays, path and approaches. It measures,
/// and decides nothing.
class Survey {
public:
    /// `attack` has the view that it is judged in. The game and the history must outlive the survey.
    Survey(const Attack& attack, SpreadSeed seed, const Game& game, const History& history);

    void step(const LiveAttack& attack, AttackRecord& dossier) const;
    /// Call it as the replay gives the final verdict, before the history moves on.
    void finish(AttackRecord& dossier) const;

private:
    void finish_shot(const RayWeapon& weapon, const std::vector<RuledContact>& contacts,
                     AttackRecord& dossier) const;
    void finish_path(const std::vector<RuledContact>& contacts, AttackRecord& dossier) const;
    /// Measures the last stretch of the path.
    void sweep(AttackRecord& dossier) const;
    [[nodiscard]] Trace between(const Trace& from, const Trace& to, double share) const;
    [[nodiscard]] std::optional<Approach> approach(const Trace& trace, const Body& body) const;
    /// Where the dossier keeps its best approach to such a body, or null if that is of no interest.
    [[nodiscard]] std::optional<Approach>* slot_for(const Body& body, AttackRecord& dossier) const;

    const Game& game_;
    const History& history_;
    const Weapon& weapon_;
    View view_;
    Vec3 origin_;
    Ignored ignored_;
    Pellets pellets_;
};

}  // namespace hantei
