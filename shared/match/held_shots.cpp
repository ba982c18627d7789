#include "shared/match/held_shots.hpp"

namespace hantei {

HeldShots::HeldShots(const Game& game, const History& history, const PlayerTable& players,
                     VerdictQueue& verdicts)
    : game_(game), history_(history), players_(players), verdicts_(verdicts) {
    const auto can_be_held = [](const Weapon& weapon) {
        return weapon.defence > Millis{0} && !is_live(weapon);
    };
    if (std::ranges::any_of(game.weapons, can_be_held)) held_.reserve(game.rules.max_live_attacks);
}

void HeldShots::judge(const OpenVerdict& verdict, const Admission& admission, const Attacker& attacker) {
    Held shot{verdict, admission.attack(), attacker, admission.seed};
    if (try_to_judge(shot, admission.arrival, held_.size() < game_.rules.max_live_attacks)) return;
    // Its launch need not wait.
    verdicts_.add(shot.verdict, {}, admission.arrival);
    held_.push_back(shot);
}

void HeldShots::release(MatchTime now, bool is_last_chance) {
    auto kept = held_.begin();
    for (Held& shot : held_) {
        if (!try_to_judge(shot, now, !is_last_chance)) *kept++ = shot;
    }
    held_.erase(kept, held_.end());
}

bool HeldShots::try_to_judge(Held& shot, MatchTime now, bool can_wait) {
    const auto lag_of = [&](EntityId entity) {
        return players_.lag_of(entity, shot.attack.fire - shot.attack.view.time);
    };
    const Defenders::LagOf lags = lag_of;
    const MatchTime time = shot.attack.view.time;
    const Duration cap = game_.rules.time.tick_rate.duration(game_.weapons[shot.attack.weapon].defence);
    const Defenders defenders(history_, lags, cap, time, time);
    const Ruling ruling = judge_shot(shot.attack, shot.attacker, shot.seed, game_, history_, &defenders);
    if (can_wait && defenders.can_yet_defend(ruling.contacts, {})) return false;
    if (defenders.has_found()) shot.verdict.head.inexact.set(Inexact::late_defence);
    verdicts_.add(shot.verdict, ruling, now);
    return true;
}

}  // namespace hantei
