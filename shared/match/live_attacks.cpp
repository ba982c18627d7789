#include "shared/match/live_attacks.hpp"

namespace hantei {
namespace {

Clamp late_update(const Admission& update, MatchTime asked) {
    return {ClampCause::late_update, update.arrival - asked, update.arrival - update.oldest_or_any()};
}

/// Whether the match keeps a step of it waiting for later ticks than the step's own.
bool looks_ahead(const Weapon& weapon) {
    const auto* melee = std::get_if<MeleeWeapon>(&weapon.kind);
    return (is_steered(weapon) && weapon.defence > Millis{0}) ||
           (melee != nullptr && (melee->parry_hold > Millis{0} || follows_live_pose(*melee)));
}

}  // namespace

LiveAttacks::LiveAttacks(const Game& game, const History& history, const TickHoles& holes,
                         const MatchClock& clock, const DamageLayer& damage, const PlayerTable& players,
                         VerdictQueue& verdicts)
    : game_(game),
      history_(history),
      holes_(holes),
      clock_(clock),
      damage_(damage),
      players_(players),
      verdicts_(verdicts),
      stacks_(game) {
    live_.reserve(game.rules.max_live_attacks);
    attacks_.reserve(game.rules.max_live_attacks);
    recent_ends_.reserve(2 * std::size_t{game.rules.max_players} + 16);
    if (std::ranges::any_of(game.weapons, looks_ahead))
        early_steers_.reserve(4 * std::size_t{game.rules.max_live_attacks});
}

RuleCheck LiveAttacks::check_room(const Admission& admission) const {
    const std::size_t pool = game_.rules.max_live_attacks;
    if (live_.size() == pool) return Rejection::of_numbers(Rule::too_many_live, pool, pool);
    if (admission.sender == PlayerId::host) return {};
    // Players' mines get half of the pool at most, and one player's a quarter of that.
    if (is_mine(game_.weapons[admission.attack().weapon])) {
        std::size_t all = 0, own = 0;
        for (const Entry& entry : live_) {
            if (entry.sender == PlayerId::host || !is_mine(game_.weapons[entry.verdict.head.weapon]))
                continue;
            ++all;
            own += entry.sender == admission.sender ? 1 : 0;
        }
        if (8 * own >= pool) return Rejection::of_numbers(Rule::too_many_live, own, own);
        if (2 * all >= pool) return Rejection::of_numbers(Rule::too_many_live, all, all);
    }
    // A player gets half of the pool at most, so that it cannot leave the others without.
    if (2 * live_.size() < pool) return {};
    const auto own = static_cast<std::size_t>(std::ranges::count(live_, admission.sender, &Entry::sender));
    return 2 * own < pool ? RuleCheck{} : Rejection::of_numbers(Rule::too_many_live, own, (pool + 1) / 2);
}

void LiveAttacks::launch(const OpenVerdict& verdict, const Admission& admission, const Attacker& attacker) {
    const Attack& attack = admission.attack();
    const Duration limit =
        admission.oldest_view ? std::max(admission.arrival - *admission.oldest_view, Duration{}) : Duration{};
    for (Entry& earlier : live_) {
        if (!is_cancelled_by(earlier, admission)) continue;
        const MatchTime seen = verdict.head.asked + earlier.clamp_shift;
        if (attacks_[earlier.slot].time() > seen) earlier.verdict.head.inexact.set(Inexact::late_steer);
        attacks_[earlier.slot].end_at(seen, Ending::cancel);
    }
    Entry& entry = live_.emplace_back(
        Entry{.sender = admission.sender,
              .slot = attacks_.add(attack, attacker, admission.arrival, game_, history_, admission.seed),
              .rewind_limit = limit,
              .clamp_shift = verdict.head.used - verdict.head.asked,
              .attacker_lead = attack.fire - attack.view.time,
              .verdict = verdict});
    verdicts_.observer().on_step(verdict.head, attacks_[entry.slot]);
    verdicts_.add(entry.verdict, {}, admission.arrival);
    for (const RecentEnd& end : recent_ends_) {
        // The host's own attacks and its ends come in order.
        const bool was_before = admission.sender != PlayerId::host && attack.fire <= end.at;
        if (was_before || end.command.which.number) apply(end, entry, true);
    }
}

bool LiveAttacks::is_cancelled_by(const Entry& entry, const Admission& next) const {
    const VerdictHead& head = entry.verdict.head;
    return head.attacker == next.attack().attacker && entry.sender == next.sender && !entry.ended &&
           cancels(game_.weapons[next.attack().weapon], game_.weapons[head.weapon]);
}

void LiveAttacks::doubt_cancelled_by(const Admission& refused) {
    if (refused.sender == PlayerId::host) return;
    for (Entry& entry : live_) {
        if (is_cancelled_by(entry, refused)) entry.verdict.head.inexact.set(Inexact::lost_steer);
    }
}

bool LiveAttacks::try_steer(const Admission& admission, const Steer& steer, const Attacker& attacker,
                            bool is_overdue) {
    Entry* swing = find_swing(admission.sender, steer);
    if (swing == nullptr) return true;
    VerdictHead& head = swing->verdict.head;
    LiveAttack& attack = attacks_[swing->slot];

    const MatchTime asked = steer.update.view.time + swing->clamp_shift;
    const MatchTime used = std::max(asked, admission.oldest_or_any());
    follow_attacker(*swing);
    step_until(*swing, asked);
    if (swing->ended) return true;
    // Flagged before the steps that the steer is too late for, since the swing may end in one of them.
    const bool misses_last_step = used > asked && attack.step_end() <= used;
    if (used.tick() > asked.tick() || misses_last_step) clamp(*swing, late_update(admission, asked));
    step_until(*swing, used);
    if (swing->ended) return true;

    const bool lacks_ticks = attack.step_end() <= used;
    const bool is_early = lacks_ticks && looks_ahead(game_.weapons[head.weapon]) &&
                          early_steers_.size() < early_steers_.capacity();
    if (lacks_ticks && !is_early && !is_overdue) return false;
    // A player predicts its own teleport, so its steers show one before its samples interrupt the swing.
    if (attacker.life != attack.attacker().life ||
        attacker.discontinuity != attack.attacker().discontinuity) {
        end_early(*swing, EarlyEnd::Cause::attacker_lost, Ending::interrupt,
                  is_early ? std::optional(used) : std::nullopt);
        return true;
    }
    if (is_early) {
        early_steers_.push_back({swing->slot, used, steer.update.aim});
        return true;
    }
    if (lacks_ticks || attack.time() > used) head.inexact.set(Inexact::late_steer);
    attack.steer(steer.update.aim);
    return true;
}

void LiveAttacks::take_early_steers(const Entry& entry) {
    LiveAttack& attack = attacks_[entry.slot];
    const MatchTime step_end = attack.step_end();
    const auto is_due = [&](const EarlySteer& early) {
        return early.slot == entry.slot && (entry.ended || early.time < step_end);
    };
    for (const EarlySteer& early : early_steers_) {
        if (is_due(early) && !entry.ended) attack.steer(early.aim);
    }
    std::erase_if(early_steers_, is_due);
}

void LiveAttacks::reject_steer(PlayerId sender, const Steer& steer, const Rejection& why) {
    Entry* swing = find_swing(sender, steer);
    if (swing == nullptr) return;
    if (why.is_about_origin()) return end_now(*swing, Ending::cancel, why);
    clamp(*swing, {ClampCause::refused_update});
    swing->verdict.head.inexact.set(Inexact::lost_steer);
}

void LiveAttacks::end(const Admission& admission, const End& end) {
    for (Entry& entry : live_) {
        VerdictHead& head = entry.verdict.head;
        if (entry.ended || head.player != admission.player || !matches(end.which, head)) continue;
        LiveAttack& attack = attacks_[entry.slot];
        if (!attack.is_guided()) continue;
        // An end whose times break a rule still ends the attack, as soon as it can.
        const MatchTime asked = end.update.view.time + entry.clamp_shift;
        const MatchTime used = std::max(admission.check ? asked : attack.time(), admission.oldest_or_any());
        if (used != asked)
            clamp(entry, admission.check ? late_update(admission, asked) : Clamp{ClampCause::refused_update});
        if (attack.time() > used) head.inexact.set(Inexact::late_steer);
        end_early(entry, EarlyEnd::Cause::player, end.how, used);
    }
}

void LiveAttacks::end(const EndAttacks& command, MatchTime now) {
    const RecentEnd end{command, now};
    for (Entry& entry : live_) {
        apply(end, entry, false);
    }
    // An attack can be `max_view_age` old on arrival, and can then wait as long again for its ticks.
    const MatchTime oldest = now - game_.rules.time.tick_rate.duration(2 * game_.rules.time.max_view_age);
    std::erase_if(recent_ends_, [&](const RecentEnd& earlier) {
        return earlier.at < oldest || (earlier.command == command && command.how != Ending::interrupt);
    });
    if (recent_ends_.size() == recent_ends_.capacity()) recent_ends_.erase(recent_ends_.begin());
    recent_ends_.push_back(end);
}

void LiveAttacks::apply(const RecentEnd& end, Entry& entry, bool is_new) {
    VerdictHead& head = entry.verdict.head;
    const EndAttacks& command = end.command;
    if (entry.ended || command.player.value_or(head.player) != head.player || !matches(command.which, head))
        return;
    LiveAttack& attack = attacks_[entry.slot];
    if (command.how == Ending::interrupt) {
        if (is_steered(game_.weapons[head.weapon])) interrupt(entry, end.at, EarlyEnd::Cause::host);
    } else if (command.how == Ending::detonate && (is_new || !attack.has_stepped())) {
        head.inexact.set(Inexact::cut_short);
        end_early(entry, EarlyEnd::Cause::host, Ending::detonate, end.at - entry.attacker_lead);
    } else {
        end_early(entry, EarlyEnd::Cause::host, command.how, std::nullopt);
    }
}

void LiveAttacks::follow_attacker(Entry& entry) {
    const Attacker& attacker = attacks_[entry.slot].attacker();
    const WeaponIndex weapon = entry.verdict.head.weapon;
    const bool must_hold =
        entry.sender != PlayerId::host && std::holds_alternative<HazardWeapon>(game_.weapons[weapon].kind);
    std::optional<MatchTime> lost;
    for (Tick tick = clock_.newest().value_or(Tick{-1}); tick >= history_.oldest_tick(); tick = tick - 1) {
        if (!history_.is_closed(tick)) continue;
        const PoseHead* head = history_.head(tick, attacker.entity);
        if (head == nullptr || head->life != attacker.life || (head->flags & pose_flags::dead) != 0 ||
            head->discontinuity != attacker.discontinuity ||
            (must_hold && !holds(head->weapons, weapon, game_))) {
            lost = MatchTime::at(tick);
            continue;
        }
        if (const auto death = damage_.death_of(*head)) lost = std::min(lost.value_or(*death), *death);
        if (lost) interrupt(entry, *lost, EarlyEnd::Cause::attacker_lost);
        return;
    }
}

void LiveAttacks::interrupt(Entry& entry, MatchTime at, EarlyEnd::Cause cause) {
    const auto last = damage_.last_trade(at);
    end_early(entry, cause, Ending::interrupt,
              last ? std::optional(*last - entry.attacker_lead) : std::nullopt);
}

void LiveAttacks::end_early(Entry& entry, EarlyEnd::Cause cause, Ending how, std::optional<MatchTime> time) {
    LiveAttack& attack = attacks_[entry.slot];
    verdicts_.observer().on_early_end(entry.verdict.head,
                                      {cause, how, std::max(time.value_or(attack.time()), attack.time())});
    time ? attack.end_at(*time, how) : end_now(entry, how);
}

void LiveAttacks::clamp(Entry& entry, const Clamp& why) {
    entry.verdict.head.clamped = true;
    verdicts_.observer().on_clamp(entry.verdict.head, why);
}

void LiveAttacks::step(const ParkedAttacks& parked, std::optional<PlayerId> only) {
    if (live_.empty() || !clock_.newest()) return;
    next_in_pass_ = 0;
    pass_for_ = only;
    while (!defers_steps_ && continue_pass(parked)) {
    }
}

bool LiveAttacks::continue_pass(const ParkedAttacks& parked) {
    if (!next_in_pass_) return false;
    const MatchTime newest = MatchTime::at(clock_.newest().value());
    while (*next_in_pass_ < live_.size()) {
        Entry& entry = live_[(*next_in_pass_)++];
        if (entry.ended ||
            (pass_for_ && entry.sender != *pass_for_ && entry.verdict.head.player != *pass_for_))
            continue;
        const LiveAttack& attack = attacks_[entry.slot];
        const MatchTime before = attack.time();
        if (attack.is_steered()) follow_attacker(entry);
        if (!attack.is_guided()) {
            step_until(entry, MatchTime::at(max_tick));
        } else if (const PlayerState* player = players_.find(entry.sender)) {
            step_guided(entry, newest, *player, parked);
        } else {
            step_until(entry, newest);
        }
        if (attack.time() != before) return true;
    }
    std::erase_if(live_, [&](const Entry& entry) {
        if (entry.ended) attacks_.remove(entry.slot);
        return entry.ended;
    });
    next_in_pass_.reset();
    return true;
}

void LiveAttacks::step_guided(Entry& entry, MatchTime newest, const PlayerState& player,
                              const ParkedAttacks& parked) {
    const LiveAttack& attack = attacks_[entry.slot];
    const MatchTime committed = player.floor.view;
    const MatchTime settled = std::min(committed, parked.oldest_view_of(entry.sender).value_or(committed));
    step_until(entry, settled + entry.clamp_shift);

    // The player is not to blame for the time that its attack or its steers spend at a hole.
    if (!holes_.empty() && (is_at_hole(attack) || parked.oldest_view_of(entry.sender))) return;

    // A silent player holds its attack back for the rewind cap at most. One that never commits holds it back
    // only for its own rewind limit, since a later steer would be clamped anyway.
    const TimeRules& rules = game_.rules.time;
    const MatchTime overdue =
        newest - (player.commits ? rules.tick_rate.duration(rules.max_rewind) : entry.rewind_limit);
    entry.is_unattended = player.commits;
    step_until(entry, overdue);
    entry.is_unattended = false;
}

void LiveAttacks::step_until(Entry& entry, MatchTime until) {
    const MatchTime now = MatchTime::at(clock_.newest().value_or(Tick{}));
    LiveAttack& attack = attacks_[entry.slot];
    VerdictHead& head = entry.verdict.head;
    while (!entry.ended && attack.step_end() <= until && attack.can_step(game_, history_) &&
           !is_at_hole(attack)) {
        const auto is_saturated = [&](EntityId body) { return stacks_.is_saturated(head.weapon, body, now); };
        const Weapon& weapon = game_.weapons[head.weapon];
        const std::optional<Ruling> stepped = weapon.defence > Millis{0}
                                                  ? step_with_defence(entry, is_saturated)
                                                  : attack.step(game_, history_, is_saturated);
        if (!stepped) return;
        const Ruling& ruling = *stepped;
        // Any steer for this step is now too late, and the attack may end before one arrives to show that. A
        // projectile that has merely flown on is still as its player has it.
        if (entry.is_unattended && (attack.is_steered() || attack.has_ended() || !ruling.contacts.empty())) {
            const TimeRules& rules = game_.rules.time;
            clamp(entry, {ClampCause::silent_attacker, now - attack.time(),
                          rules.tick_rate.duration(rules.max_rewind)});
            head.inexact.set(Inexact::silent_attacker);
        }
        head.inexact.set(attack.inexact());
        head.used = attack.delay_base();
        verdicts_.observer().on_step(head, attack);
        report(entry, ruling, now);
    }
}

std::optional<Ruling> LiveAttacks::step_with_defence(const Entry& entry, live::IsSaturated is_saturated) {
    LiveAttack& attack = attacks_[entry.slot];
    const Weapon& weapon = game_.weapons[entry.verdict.head.weapon];
    const TickRate rate = game_.rules.time.tick_rate;
    const auto lag_of = [&](EntityId entity) { return players_.lag_of(entity, entry.attacker_lead); };
    const Defenders::LagOf lags = lag_of;
    const Defenders defenders(history_, lags, rate.duration(weapon.defence), attack.time(),
                              attack.step_end());
    LiveAttack trial = attack;
    Ruling ruling = trial.step(game_, history_, is_saturated, &defenders);
    const auto* melee = std::get_if<MeleeWeapon>(&weapon.kind);
    if (defenders.can_yet_defend(ruling.contacts,
                                 melee != nullptr ? rate.duration(melee->parry_hold) : Duration{}))
        return std::nullopt;
    attack = trial;
    return ruling;
}

void LiveAttacks::report(Entry& entry, const Ruling& ruling, MatchTime now) {
    stacks_.count(entry.verdict.head.weapon, ruling.contacts, now);
    entry.ended = ruling.outcome != Outcome::pending;
    verdicts_.add(entry.verdict, ruling, now);
    if (looks_ahead(game_.weapons[entry.verdict.head.weapon])) take_early_steers(entry);
}

void LiveAttacks::end_mines_of(PlayerId player) {
    for (Entry& entry : live_) {
        if (!entry.ended && entry.sender == player && is_mine(game_.weapons[entry.verdict.head.weapon]))
            end_early(entry, EarlyEnd::Cause::attacker_lost, Ending::cancel, std::nullopt);
    }
}

void LiveAttacks::end_all(const Rejection& why) {
    for (Entry& entry : live_) {
        if (!entry.ended) end_now(entry, Ending::cancel, why);
    }
    live_.clear();
    attacks_.clear();
    stacks_.clear();
    recent_ends_.clear();
}

void LiveAttacks::end_now(Entry& entry, Ending how, const std::optional<Rejection>& refusal) {
    VerdictHead& head = entry.verdict.head;
    LiveAttack& attack = attacks_[entry.slot];
    if (refusal) verdicts_.observer().on_rejection(head, *refusal);
    Ruling ruling = attack.end_now(how, game_, history_);
    if (refusal) {
        if (ruling.outcome != Outcome::hit) ruling.outcome = Outcome::refused;
        ruling.reason = refusal->reason();
    }
    head.inexact.set(Inexact::cut_short);
    head.used = attack.delay_base();
    report(entry, ruling, std::max(attack.time(), MatchTime::at(clock_.newest().value_or(Tick{}))));
}

LiveAttacks::Entry* LiveAttacks::find_swing(PlayerId sender, const Steer& steer) {
    const auto swing = std::find_if(live_.begin(), live_.end(), [&](const Entry& entry) {
        const VerdictHead& head = entry.verdict.head;
        return entry.sender == sender && head.number == steer.swing &&
               head.attacker == steer.update.attacker && !entry.ended && attacks_[entry.slot].can_steer();
    });
    return swing == live_.end() ? nullptr : &*swing;
}

}  // namespace hantei
