#include "shared/match/live_attacks.hpp"

namespace hantei {
namespace {

/// A swing that is clamped runs this much later than on its player's screen, and so do its steers.
Duration clamp_shift(const VerdictHead& head) {
    return head.used - head.asked;
}

}  // namespace

LiveAttacks::LiveAttacks(const Game& game, const History& history, const TickHoles& holes,
                         const MatchClock& clock, VerdictQueue& verdicts)
    : game_(game), history_(history), holes_(holes), clock_(clock), verdicts_(verdicts), stacks_(game) {
    live_.reserve(game.rules.max_live_attacks);
}

void LiveAttacks::launch(const OpenVerdict& verdict, const Admission& admission, const Attacker& attacker) {
    const std::size_t pool = game_.rules.max_live_attacks;
    if (live_.size() == pool)
        return verdicts_.refuse(verdict, Rejection::of_numbers(Rule::too_many_live, pool, pool));
    Duration limit;
    if (admission.oldest_view) {
        // A player gets half of the pool at most, so that it cannot leave the others without.
        const auto is_own = [&](const Entry& entry) { return entry.verdict.head.player == admission.player; };
        const auto own = static_cast<std::size_t>(std::count_if(live_.begin(), live_.end(), is_own));
        if (2 * own >= pool)
            return verdicts_.refuse(verdict, Rejection::of_numbers(Rule::too_many_live, own, (pool + 1) / 2));
        limit = std::max(admission.arrival - *admission.oldest_view, Duration{});
    }
    const Attack& attack = admission.attack();
    live_.push_back(
        {verdict, LiveAttack(attack, attacker, admission.arrival, game_, history_), limit, attack.view.time});
    verdicts_.observer().on_step(verdict.head, live_.back().attack);
}

bool LiveAttacks::try_steer(const Admission& admission, const Steer& steer, bool is_overdue) {
    Entry* swing = find_swing(admission.player, steer);
    if (swing == nullptr) return true;
    VerdictHead& head = swing->verdict.head;

    const MatchTime asked = steer.update.view.time + clamp_shift(head);
    const MatchTime used = std::max(asked, admission.oldest_or_any());
    step_until(*swing, asked);
    if (swing->ended) return true;
    // Flagged before the steps that the steer is too late for, since the swing may end in one of them.
    const bool misses_last_step = used > asked && swing->attack.step_end() <= used;
    head.clamped = head.clamped || used.tick() > asked.tick() || misses_last_step;
    step_until(*swing, used);
    if (swing->ended) return true;

    const bool lacks_ticks = swing->attack.step_end() <= used;
    if (lacks_ticks && !is_overdue) return false;
    if (lacks_ticks || swing->stepped_to > used) head.inexact.set(Inexact::late_steer);
    swing->attack.steer(steer.update.aim);
    return true;
}

void LiveAttacks::reject_steer(PlayerId player, const Steer& steer, const Rejection& why) {
    Entry* swing = find_swing(player, steer);
    if (swing == nullptr) return;
    if (why.is_about_origin()) return cut_short(*swing, why);
    swing->verdict.head.clamped = true;
    swing->verdict.head.inexact.set(Inexact::lost_steer);
}

void LiveAttacks::step(const PlayerTable& players, const ParkedAttacks& parked) {
    if (live_.empty() || !clock_.newest()) return;
    next_in_pass_ = 0;
    while (!defers_steps_ && continue_pass(players, parked)) {
    }
}

bool LiveAttacks::continue_pass(const PlayerTable& players, const ParkedAttacks& parked) {
    if (!next_in_pass_) return false;
    const MatchTime newest = MatchTime::at(clock_.newest().value());
    while (*next_in_pass_ < live_.size()) {
        Entry& entry = live_[(*next_in_pass_)++];
        const MatchTime before = entry.stepped_to;
        if (!entry.attack.can_steer()) {
            step_until(entry, MatchTime::at(max_tick));
        } else if (const PlayerState* player = players.find(entry.verdict.head.player)) {
            step_swing(entry, newest, *player, parked);
        } else {
            step_until(entry, newest);
        }
        if (entry.stepped_to != before) return true;
    }
    std::erase_if(live_, [](const Entry& entry) { return entry.ended; });
    next_in_pass_.reset();
    return true;
}

void LiveAttacks::step_swing(Entry& swing, MatchTime newest, const PlayerState& player,
                             const ParkedAttacks& parked) {
    const MatchTime committed = player.floor.view;
    const MatchTime settled =
        std::min(committed, parked.oldest_view_of(player.terms.player).value_or(committed));
    step_until(swing, settled + clamp_shift(swing.verdict.head));

    // The player is not to blame for the time that its swing or its steers spend at a hole.
    if (!holes_.empty() && (is_at_hole(swing) || parked.oldest_view_of(player.terms.player))) return;

    // A silent player holds its swing back for the rewind cap at most. One that never commits holds it back
    // only for its own rewind limit, since a later steer would be clamped anyway.
    const TimeRules& rules = game_.rules.time;
    const MatchTime overdue =
        newest - (player.commits ? rules.tick_rate.duration(rules.max_rewind) : swing.rewind_limit);
    if (swing.ended || swing.attack.step_end() > overdue || !swing.attack.can_step(game_, history_)) return;
    if (player.commits) {
        // Any steer for these steps is now too late, and the swing may end before one arrives to show that.
        swing.verdict.head.clamped = true;
        swing.verdict.head.inexact.set(Inexact::silent_attacker);
    }
    step_until(swing, overdue);
}

void LiveAttacks::step_until(Entry& entry, MatchTime until) {
    const MatchTime now = MatchTime::at(clock_.newest().value_or(Tick{}));
    while (!entry.ended && entry.attack.step_end() <= until && entry.attack.can_step(game_, history_) &&
           !is_at_hole(entry)) {
        entry.stepped_to = entry.attack.step_end();
        const std::uint8_t weapon = entry.verdict.head.weapon;
        const Ruling ruling = entry.attack.step(
            game_, history_, [&](EntityId body) { return stacks_.is_saturated(weapon, body, now); });
        stacks_.count(weapon, ruling.contacts, now);
        entry.ended = ruling.outcome != Outcome::pending;
        entry.verdict.head.inexact.set(entry.attack.inexact());
        verdicts_.observer().on_step(entry.verdict.head, entry.attack);
        verdicts_.add(entry.verdict, ruling, now);
    }
}

void LiveAttacks::end_all(const Rejection& why) {
    for (Entry& entry : live_) {
        if (!entry.ended) cut_short(entry, why);
    }
    live_.clear();
    stacks_.clear();
}

void LiveAttacks::cut_short(Entry& entry, const Rejection& why) {
    verdicts_.observer().on_rejection(entry.verdict.head, why);
    Ruling ruling = entry.attack.cut_short();
    stacks_.count(entry.verdict.head.weapon, ruling.contacts, entry.stepped_to);
    if (ruling.outcome != Outcome::hit) ruling.outcome = Outcome::refused;
    ruling.reason = why.reason();
    entry.ended = true;
    entry.verdict.head.inexact.set(Inexact::cut_short);
    verdicts_.add(entry.verdict, ruling, entry.stepped_to);
}

LiveAttacks::Entry* LiveAttacks::find_swing(PlayerId player, const Steer& steer) {
    const auto swing = std::find_if(live_.begin(), live_.end(), [&](const Entry& entry) {
        const VerdictHead& head = entry.verdict.head;
        return head.player == player && head.number == steer.swing &&
               head.attacker == steer.update.attacker && !entry.ended && entry.attack.can_steer();
    });
    return swing == live_.end() ? nullptr : &*swing;
}

}  // namespace hantei
