#include "shared/client/live_tracker.hpp"

namespace hantei {

LiveTracker::LiveTracker(const Game& game, const History& history) : game_(game), history_(history) {
    if (std::ranges::any_of(game.weapons, is_live)) tracked_.reserve(game.rules.max_live_attacks);
}

void LiveTracker::begin(const VerdictHead& head, const Aim& aim, SpreadSeed seed) {
    add({head, aim, aim, seed});
}

void LiveTracker::learn(const Verdict& verdict) {
    if (!is_live(game_.weapons[verdict.head.weapon]) || !(verdict.launch || verdict.head.is_final())) return;
    const auto known = find(verdict.head.player, verdict.head.number);
    if (verdict.head.is_final()) {
        if (known == tracked_.end()) return;
        // A verdict comes before the frame that draws its last contact.
        if (!has_been_asked_ || verdict.contacts.empty()) return remove(known);
        known->ends = verdict.head.used + Duration{verdict.contacts.back().contact.delay};
    } else if (known == tracked_.end()) {
        add({verdict.head, *verdict.launch, *verdict.launch, std::nullopt});
    }
}

void LiveTracker::steer(PlayerId player, AttackNumber number, const Aim& aim) {
    const auto tracked = std::ranges::find_if(tracked_, [&](const Tracked& other) {
        return other.head.number == number && (other.head.player == player || other.head.is_credited());
    });
    if (tracked != tracked_.end()) tracked->steered = aim;
}

void LiveTracker::end(PlayerId player, const AttackFilter& which) {
    for (Tracked& tracked : tracked_) {
        const VerdictHead& head = tracked.head;
        tracked.is_hidden |=
            head.player == player && matches(which, head) && is_guided(game_.weapons[head.weapon]);
    }
}

void LiveTracker::clear() {
    tracked_.clear();
    attacks_.clear();
}

void LiveTracker::add(const Tracked& tracked) {
    if (tracked_.size() == game_.rules.max_live_attacks) remove(tracked_.begin());
    tracked_.push_back(tracked);
}

void LiveTracker::remove(std::vector<Tracked>::iterator tracked) {
    if (tracked->slot) attacks_.remove(*tracked->slot);
    tracked_.erase(tracked);
}

std::vector<LiveTracker::Tracked>::iterator LiveTracker::find(PlayerId player, AttackNumber number) {
    return std::ranges::find_if(tracked_, [&](const Tracked& tracked) {
        return tracked.head.player == player && tracked.head.number == number;
    });
}

LiveAttackPool::Slot LiveTracker::launch(const Tracked& tracked, MatchTime present) {
    const VerdictHead& head = tracked.head;
    Attack attack{.number = head.number,
                  .attacker = head.attacker,
                  .weapon = head.weapon,
                  .view = history_.snapshot_view(head.used).value_or(View{head.used, {.absent = true}, {}}),
                  .aim = tracked.aim,
                  .values = head.values};
    const auto rules = pellet_rules(game_.weapons[head.weapon]);
    if (!tracked.seed && rules && rules->pellets == 1) attack.pellets = {tracked.aim.direction};
    const PoseHead* body = history_.newest_head(head.attacker);
    const Attacker attacker = body != nullptr ? attacker_at(*body, history_.newest_closed().value(), history_)
                                              : Attacker{head.attacker};
    return attacks_.add(attack, attacker, present, game_, history_, tracked.seed.value_or(SpreadSeed{}));
}

const LiveAttack& LiveTracker::follow(Tracked& tracked, MatchTime time) {
    if (!tracked.slot) tracked.slot = launch(tracked, MatchTime::at(history_.newest_tick()));
    LiveAttack& attack = attacks_[*tracked.slot];
    while (!attack.has_ended() && attack.time() < time && attack.can_step(game_, history_)) {
        attack.steer(tracked.steered);
        (void)attack.step_to(std::min(attack.step_end(), time), game_, history_,
                             [](EntityId) { return false; });
    }
    return attack;
}

void LiveTracker::keep_up(MatchTime time) {
    if (!has_been_asked_) return;
    for (std::size_t i = tracked_.size(); i-- > 0;) {
        if (tracked_[i].has_ended_by(time)) remove(tracked_.begin() + static_cast<std::ptrdiff_t>(i));
    }
    // Most bullets have ended by then, and so are never stepped.
    const MatchTime until = time - game_.rules.time.tick_rate.duration(game_.rules.time.max_view_age / 2);
    for (Tracked& tracked : tracked_) {
        if (!tracked.is_hidden && tracked.head.used < until) follow(tracked, until);
    }
}

void LiveTracker::for_each(MatchTime time,
                           FunctionRef<void(const VerdictHead&, const AttackPlace&, MatchTime)> visit) {
    // Reserved here, so that `keep_up` never allocates.
    if (!std::exchange(has_been_asked_, true)) attacks_.reserve(tracked_.capacity());
    for (Tracked& tracked : tracked_) {
        if (tracked.is_hidden || tracked.has_ended_by(time)) continue;
        const LiveAttack& attack = follow(tracked, time);
        if (attack.has_ended()) continue;
        attack.for_each_place(game_,
                              [&](const AttackPlace& place) { visit(tracked.head, place, attack.time()); });
    }
}

}  // namespace hantei
