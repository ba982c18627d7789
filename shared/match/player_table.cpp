#include "shared/match/player_table.hpp"

namespace hantei {

PlayerTable::PlayerTable(std::uint32_t max_players) : max_players_(max_players) {
    ids_.reserve(max_players + 1);
    states_.reserve(max_players + 1);
    join({.player = PlayerId::host});
}

void PlayerTable::join(const Join& terms) {
    if (PlayerState* known = find(terms.player)) {
        known->terms = terms;
    } else if (ids_.size() <= max_players_) {
        // First, so that running out of memory changes nothing.
        auto state = std::make_unique<PlayerState>(PlayerState{terms});
        const auto at = ids_.insert(std::lower_bound(ids_.begin(), ids_.end(), terms.player), terms.player);
        states_.insert(states_.begin() + (at - ids_.begin()), std::move(state));
    }
}

void PlayerTable::remove(PlayerId id) {
    std::erase(ids_, id);
    std::erase_if(states_, [&](const auto& state) { return state->terms.player == id; });
}

PlayerState* PlayerTable::find(PlayerId id) const {
    const auto at = std::lower_bound(ids_.begin(), ids_.end(), id);
    return at != ids_.end() && *at == id ? states_[at - ids_.begin()].get() : nullptr;
}

Duration PlayerTable::lag_of(EntityId entity, Duration attacker_lead) const {
    for (const auto& state : states_) {
        if (owns(state->terms.entities, entity)) return state->lag + attacker_lead;
    }
    return {};
}

void PlayerTable::reset_floors() {
    for (const auto& state : states_) {
        state->floor = {};
    }
}

}  // namespace hantei
