// Lasting attacks. A projectile or a hazard steps as soon as its ticks close. A swing can be steered, so it
// also waits until its player has committed to a later view, after which no update can come for that step.

#include "shared/match/match.hpp"

namespace hantei {
namespace {

/// A swing that is clamped runs this much later than on its player's screen, and so do its updates.
Duration shift_of(const Case& the_case) {
    return the_case.head.used - the_case.head.asked;
}

}  // namespace

void Match::launch(const Case& the_case, const Accepted& accepted) {
    const std::size_t pool = game_.rules.max_live_attacks;
    if (live_.size() == pool) return refuse(the_case, Rejection::of_numbers(Rule::too_many_live, pool, pool));
    // One player must not be able to leave the others without.
    const auto is_own = [&](const Live& live) { return live.the_case.head.player == accepted.player; };
    const auto own = static_cast<std::size_t>(std::count_if(live_.begin(), live_.end(), is_own));
    if (accepted.player != PlayerId::host && 2 * own >= pool)
        return refuse(the_case, Rejection::of_numbers(Rule::too_many_live, own, (pool + 1) / 2));
    const Attack& attack = accepted.attack;
    const Duration limit =
        accepted.player == PlayerId::host ? Duration{} : accepted.arrival - accepted.earliest;
    live_.push_back(
        {the_case, LiveAttack(attack, accepted.arrival, game_, history_), attack.view.time, limit});
    if (observer_ != nullptr) observer_->on_step(the_case.head, live_.back().attack);
}

bool Match::try_update(const Accepted& accepted, bool overdue) {
    Live* swing = find_swing(accepted);
    if (swing == nullptr) return true;
    if (const Rule rule = accepted.refusal.rule;
        rule == Rule::origin_too_far || rule == Rule::origin_behind_wall || rule == Rule::attacker_stale) {
        end_early(*swing, accepted.refusal);
        return true;
    }
    if (accepted.refusal) {
        give_up(accepted, accepted.refusal);
        return true;
    }

    const MatchTime asked = accepted.attack.view.time + shift_of(swing->the_case);
    const MatchTime used = std::max(asked, accepted.earliest);
    step_until(*swing, asked);
    if (swing->ended) return true;
    // Flagged before the steps that the update is too late for, since the swing may end in one of them.
    VerdictHead& head = swing->the_case.head;
    const bool misses_last_step = used > asked && swing->attack.step_end() <= used;
    head.clamped = head.clamped || used.tick() > asked.tick() || misses_last_step;
    step_until(*swing, used);
    if (swing->ended) return true;
    const bool early = swing->attack.step_end() <= used;
    if (early && !overdue) return false;
    head.inexact = head.inexact || early || swing->stepped_to > used;
    swing->attack.steer(accepted.attack.aim);
    return true;
}

void Match::step_live() {
    const auto newest = clock_.newest();
    if (live_.empty() || !newest) return;
    for (Live& live : live_) {
        if (live.attack.can_steer()) {
            step_swing(live, MatchTime::at(*newest));
        } else {
            step_until(live, MatchTime::at(max_tick));
        }
    }
    std::erase_if(live_, [](const Live& live) { return live.ended; });
}

void Match::step_swing(Live& live, MatchTime newest) {
    const Player* player = find(live.the_case.head.player);
    if (player == nullptr) return step_until(live, newest);

    MatchTime settled = player->floor.view;
    for (const Accepted& waiting : parked_) {
        if (waiting.player == player->terms.player) settled = std::min(settled, waiting.attack.view.time);
    }
    step_until(live, settled + shift_of(live.the_case));

    // Silence cannot hold a swing back for longer than the cap. Without commitments there is nothing to wait
    // for beyond the player's own rewind, since a later update would be clamped.
    const TimeRules& rules = game_.rules.time;
    const MatchTime overdue =
        newest - (player->commits ? rules.tick_rate.duration(rules.max_rewind) : live.limit);
    if (live.ended || live.attack.step_end() > overdue) return;
    if (player->commits) live.the_case.head.inexact = true;
    step_until(live, overdue);
}

void Match::step_until(Live& live, MatchTime until) {
    const MatchTime now = MatchTime::at(clock_.newest().value_or(Tick{}));
    while (!live.ended && live.attack.step_end() <= until && live.attack.can_step(game_, history_)) {
        live.stepped_to = live.attack.step_end();
        const Ruling ruling = live.attack.step(game_, history_);
        live.ended = ruling.outcome != Outcome::pending;
        if (!live.attack.is_exact()) live.the_case.head.inexact = true;
        if (observer_ != nullptr) observer_->on_step(live.the_case.head, live.attack);
        announcer_.announce(live.the_case, ruling, now);
    }
}

void Match::end_early(Live& live, const Rejection& rejection) {
    if (live.ended) return;
    if (observer_ != nullptr) observer_->on_rejection(live.the_case.head, rejection);
    Ruling ruling = live.attack.cut_short();
    if (ruling.outcome != Outcome::hit) ruling.outcome = Outcome::refused;
    ruling.reason = rejection.reason();
    live.ended = true;
    live.the_case.head.inexact = true;
    announcer_.announce(live.the_case, ruling, live.stepped_to);
}

Match::Live* Match::find_swing(const Accepted& update) {
    const auto swing = std::find_if(live_.begin(), live_.end(), [&](const Live& live) {
        const VerdictHead& head = live.the_case.head;
        return head.player == update.player && head.number == update.attack.steers &&
               head.attacker == update.attack.attacker && !live.ended && live.attack.can_steer();
    });
    return swing == live_.end() ? nullptr : &*swing;
}

}  // namespace hantei
