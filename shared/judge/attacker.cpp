#include "shared/judge/attacker.hpp"

#include <algorithm>

namespace hantei {
namespace {

Attacker resolve(const PoseHead& state, const View& view, const History& history) {
    Attacker attacker{state.entity, state.life, state.team};
    auto& ancestors = attacker.ancestors;
    for (const PoseHead* child = &state; child != nullptr; child = history.state_of(child->parent, view)) {
        const EntityId parent = child->parent;
        const bool is_cycle = parent == state.entity ||
                              std::find(ancestors.begin(), ancestors.end(), parent) != ancestors.end();
        if (parent == EntityId::none || is_cycle || !ancestors.push_back(parent)) break;
    }
    return attacker;
}

}  // namespace

Attacker attacker_at(const PoseHead& sample, Tick tick, const History& history) {
    return resolve(sample, View{MatchTime::at(tick)}, history);
}

Attacker attacker_in(const View& view, EntityId entity, const History& history) {
    const PoseHead* state = history.state_of(entity, view);
    return state != nullptr ? resolve(*state, view, history) : Attacker{entity};
}

}  // namespace hantei
