// Carries a player's standing from one match into another, which is how an attack is cut out of a recording.

#include "shared/match/match.hpp"

namespace hantei {

PlayerCheckpoint Match::checkpoint_of(PlayerId id) const {
    PlayerCheckpoint standing;
    standing.lives = damage_layer_.lives();
    for (const auto& player : players_) {
        if (player->terms.player != id) continue;
        standing.terms = player->terms;
        standing.floor = player->floor;
        standing.cooldowns = player->cooldowns;
        standing.commits = player->commits;
    }
    return standing;
}

void Match::restore(Instant at, const PlayerCheckpoint& standing) {
    damage_layer_.restore(standing.lives);
    if (!standing.terms) return;
    take(at, *standing.terms);
    if (Player* player = find(standing.terms->player)) {
        player->floor = standing.floor;
        player->cooldowns = standing.cooldowns;
        player->commits = standing.commits;
    }
    // A floor that rises lets a swing go on, as a commitment does.
    step_live();
}

}  // namespace hantei
