#include "shared/client/own_attacker.hpp"

namespace hantei {
namespace {

/// A body that has moved less than this along its known path is standing.
constexpr double standing_m = 0.02;

}  // namespace

OwnAttacker resolve_own_attacker(const Attack& attack, MatchTime arrival, const Game& game,
                                 const History& history) {
    const AttackerPath path(attack, game, history);
    const auto newest = path.life_before();
    if (!newest) return {{.entity = attack.attacker}, Inexact::attacker_changed};
    // It takes no lead, which would hold its predictions back until the samples had caught up with it.
    const auto resolve = [&](Attacker attacker, const LifeSpan& life) {
        if (const auto drive = path.drive_of(attacker, life)) attacker.vehicle_shift = drive->shift;
        return OwnAttacker{attacker, path.doubt_about(attacker)};
    };
    const auto located = path.locate(*newest);
    if (located) return resolve(*located, *newest);
    for (auto life = path.life_before(&*newest); life; life = path.life_before(&*life)) {
        if (const auto earlier = path.locate(*life)) return resolve(*earlier, *life);
    }

    // The origin lies where the samples have yet to reach.
    OwnAttacker own = resolve(attacker_at(newest->head, newest->last, history), *newest);
    // A single sample, as after a respawn or while the view is frozen, does not show that the body stands.
    if (newest->first < newest->last && path.distance_moved(*newest) < standing_m)
        own.suspect_origin = located.error().reason();
    // It may have respawned, and a blast would then meet the new life.
    if (can_splash_attacker(game.weapons[attack.weapon]) && !path.could_run_to_origin(*newest, arrival))
        own.doubt = Inexact::attacker_changed;
    return own;
}

}  // namespace hantei
