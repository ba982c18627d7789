#pragma once

#include <vector>

#include "shared/match/charges.hpp"
#include "shared/match/damage_layer.hpp"
#include "shared/match/loadouts.hpp"
#include "shared/match/player_table.hpp"

namespace hantei {

/// What earlier attacks have left in a match that bears on one player's next attack. An excerpt of a
/// recording holds this in place of those attacks. The schema calls it a `Standing`.
struct PlayerCheckpoint {
    /// Nothing if the match does not know the player.
    std::optional<PlayerState> player;
    std::vector<Cooldowns::Cooldown> cooldowns;
    DamageLayer::Saved health;
    // Only of the player's own bodies, and in the order that `Charges` and `Loadouts` keep them.
    std::vector<Charges::Held> charges{};
    std::vector<Loadouts::Loadout> loadouts{};
    std::vector<Loadouts::Former> former_bounds{};
};

}  // namespace hantei
