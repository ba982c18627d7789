#pragma once

#include <vector>

#include "shared/match/cooldowns.hpp"
#include "shared/match/damage_layer.hpp"
#include "shared/match/input.hpp"
#include "shared/match/time_rules.hpp"

namespace hantei {

/// What earlier attacks have left in a match that bears on one player's next. An excerpt of a recording
/// holds this in their place.
struct PlayerCheckpoint {
    /// Nothing if the match does not know the player.
    std::optional<Join> terms;
    Floor floor;
    Cooldowns cooldowns;
    bool commits = false;
    std::vector<DamageLayer::Life> lives;
};

}  // namespace hantei
