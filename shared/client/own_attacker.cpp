#include "shared/client/own_attacker.hpp"

namespace hantei {
namespace {

/// A body that has moved less than this along its known path is standing.
constexpr double standing_m = 0.02;

}  // namespace

OwnAttacker resolve_own_attacker(const Attack& attack, const Game& game, const History& history) {
    const AttackerPath path(attack, game, history);
    const auto newest = path.life_before();
    if (!newest) return {{.entity = attack.attacker}, Inexact::attacker_changed};
    const auto located = path.locate(*newest);
    if (located) return {*located, path.doubt_about(*located)};
    for (auto life = path.life_before(&*newest); life; life = path.life_before(&*life)) {
        if (const auto earlier = path.locate(*life)) return {*earlier, path.doubt_about(*earlier)};
    }

    // The origin lies where the samples have yet to reach.
    OwnAttacker own{attacker_at(newest->head, newest->last, history)};
    // A single sample, as after a respawn or while the view is frozen, does not show that the body stands.
    if (newest->first < newest->last && path.distance_moved(*newest) < standing_m) {
        own.suspect_origin = located.error().reason();
    } else if (const auto drawn = history.rewind_always(attack.attacker, attack.view);
               drawn && !own.attacker.ancestors.empty()) {
        own.attacker.vehicle_shift = decode(attack.aim.origin) - drawn->eye();
    }
    own.doubt = path.doubt_about(own.attacker);
    return own;
}

}  // namespace hantei
