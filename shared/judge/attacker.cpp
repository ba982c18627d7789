#include "shared/judge/attacker.hpp"

#include <algorithm>

namespace hantei {

Attacker attacker_at(const PoseHead& sample, Tick tick, const History& history) {
    Attacker attacker{sample.entity, sample.life, sample.team};
    attacker.discontinuity = sample.discontinuity;
    attacker.rig = sample.rig;
    attacker.scale = sample.scale;
    auto& ancestors = attacker.ancestors;
    const auto is_new = [&](EntityId body) {
        return body != sample.entity &&
               std::find(ancestors.begin(), ancestors.end(), body) == ancestors.end();
    };
    for (EntityId parent = sample.parent; parent != EntityId::none && is_new(parent) && !ancestors.full();) {
        ancestors.push_back(parent);
        const PoseHead* ridden = history.head(tick, parent);
        parent = ridden != nullptr ? ridden->parent : EntityId::none;
    }
    return attacker;
}

}  // namespace hantei
