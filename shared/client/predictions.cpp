#include "shared/client/predictions.hpp"

#include <array>
#include <bit>

#include "shared/game/filled_in.hpp"

namespace hantei {
namespace {

constexpr Millis max_wait_for_samples{100};

/// FNV-1a, over bytes that have no padding.
void digest(std::uint64_t& hash, const Contact& contact) {
    hash ^= 0xCBF29CE484222325;
    for (const std::uint8_t byte : std::bit_cast<std::array<std::uint8_t, sizeof(Contact)>>(contact)) {
        hash = (hash ^ byte) * 0x100000001B3;
    }
}

/// The first body that the verdict touched and that the client could not draw at that time, for want of being
/// sent it.
EntityId first_withheld(const Verdict& verdict, const History& history) {
    for (const RuledContact& ruled : verdict.contacts) {
        const Contact& contact = ruled.contact;
        if (contact.entity == EntityId::none) continue;
        const Tick tick = (verdict.head.used + Duration{contact.delay}).tick();
        const Presence presence =
            history.presence(tick - tick.number % history.shape().snapshot_interval, contact.entity);
        // The server zeroes the time of a contact that it hides.
        const bool is_hidden = (contact.flags & pose_flags::hidden) != 0;
        if (is_hidden ? is_hit(contact.kind) : presence == Presence::withheld || presence == Presence::absent)
            return contact.entity;
    }
    return EntityId::none;
}

}  // namespace

Predictions::Predictions(const Game& game, const History& history, EventQueue& events)
    : game_(game), history_(history), events_(events), origin_accepted_(game.weapons.size()) {
    awaited_.reserve(max_awaited);
    if (std::ranges::any_of(game.weapons, is_live)) attacks_.reserve(usual_live);
}

const Prediction& Predictions::begin(const Attack& attack, const OwnAttacker& own, const Terms& terms) {
    for (Awaited& earlier : awaited_) {
        if (earlier.live && earlier.head.attacker == attack.attacker && !terms.refusal &&
            cancels(game_.weapons[attack.weapon], game_.weapons[earlier.head.weapon]))
            attacks_[*earlier.live].end_at(attack.view.time, Ending::cancel);
    }
    Awaited& awaited = awaited_.emplace_back();
    VerdictHead& head = awaited.head = head_of(terms.player, attack);
    awaited.fire = attack.fire;
    head.inexact = terms.inexact;
    head.inexact.set(own.doubt);
    newest_.contacts.clear();
    newest_.pellets.clear();
    const Weapon& weapon = game_.weapons[attack.weapon];
    const auto pellets = pellet_rules(weapon);
    // The pellets are given even with a predicted refusal, which may be wrong.
    if (pellets) newest_.pellets = pellet_directions(attack, terms.seed, weapon);
    // A weapon whose origin has been accepted before is not at fault now. A live attack gets the benefit of
    // the doubt at first, since a wrong refusal would also keep it from being steered.
    const std::optional<bool> was_accepted = origin_accepted_[attack.weapon];
    if (own.suspect_origin && was_accepted != true) head.inexact.set(Inexact::unverified_origin);
    if (terms.refusal || (own.suspect_origin && !was_accepted.value_or(is_live(weapon)))) {
        head.outcome = Outcome::refused;
        head.reason = terms.refusal ? *terms.refusal : *own.suspect_origin;
    } else if (!is_live(weapon)) {
        const Ruling ruling = judge_shot(attack, own.attacker, terms.seed, game_, history_);
        head.outcome = ruling.outcome;
        head.reason = ruling.reason;
        if (pellets && pellets->secret_spread) head.inexact.set(Inexact::secret_spread);
        for (const Contact& contact : ruling.contacts) {
            digest(awaited.predicted, contact);
        }
        newest_.contacts = ruling.contacts;
    } else {
        awaited.live = attacks_.add(attack, own.attacker, terms.arrival, game_, history_, terms.seed);
        head.inexact.set(attacks_[*awaited.live].inexact());
    }
    newest_.head = head;
    return newest_;
}

void Predictions::advance(MatchTime view) {
    for (Awaited& awaited : awaited_) {
        step(awaited, view);
    }
}

void Predictions::step(Awaited& awaited, MatchTime view) {
    while (awaited.live && events_.has_room()) {
        LiveAttack& live = attacks_[*awaited.live];
        if ((live.is_guided() && live.step_end() > view) || !live.can_step(game_, history_)) return;
        const Ruling ruling = live.step(game_, history_);
        awaited.head.outcome = ruling.outcome;
        awaited.head.reason = ruling.reason;
        awaited.head.used = live.delay_base();
        awaited.head.inexact.set(live.inexact());
        for (const Contact& contact : ruling.contacts) {
            digest(awaited.predicted, contact);
        }
        const bool ended = ruling.outcome != Outcome::pending;
        if (ended || !ruling.contacts.empty()) events_.push_prediction(awaited.head, ruling.contacts);
        if (ended) release(awaited);
    }
}

void Predictions::release(Awaited& awaited) {
    if (awaited.live) attacks_.remove(*awaited.live);
    awaited.live.reset();
}

bool Predictions::awaits_guided() const {
    return std::ranges::any_of(
        awaited_, [&](const Awaited& awaited) { return is_guided(game_.weapons[awaited.head.weapon]); });
}

std::optional<Predictions::Swing> Predictions::find_swing(AttackNumber number) const {
    for (const Awaited& awaited : awaited_) {
        if (awaited.head.number != number || !awaited.live || !attacks_[*awaited.live].can_steer()) continue;
        return Swing{awaited.head.attacker, awaited.head.weapon};
    }
    return std::nullopt;
}

void Predictions::steer(AttackNumber number, const Aim& aim, MatchTime view) {
    Awaited* awaited = find(number);
    if (awaited == nullptr || !awaited->live) return;
    // For want of samples the prediction is behind what is drawn, so the server will turn at a later step.
    if (attacks_[*awaited->live].step_end() <= view) awaited->head.inexact.set(Inexact::late_steer);
    attacks_[*awaited->live].steer(aim);
}

void Predictions::end(Ending how, const AttackFilter& which, MatchTime view) {
    for (Awaited& awaited : awaited_) {
        if (awaited.live && attacks_[*awaited.live].is_guided() && matches(which, awaited.head))
            attacks_[*awaited.live].end_at(view, how);
    }
}

std::optional<WeaponIndex> Predictions::weapon_of(AttackNumber number) {
    const Awaited* awaited = find(number);
    return awaited != nullptr ? std::optional(awaited->head.weapon) : std::nullopt;
}

bool Predictions::settle(const Verdict& verdict, Instant now) {
    Awaited* awaited = find(verdict.head.number);
    if (awaited == nullptr) {
        events_.push(verdict);
        return true;
    }
    const VerdictHead& ruled = verdict.head;
    const VerdictHead& predicted = awaited->head;
    const Weapon& weapon = game_.weapons[predicted.weapon];
    if (ruled.outcome != Outcome::refused &&
        charge_ms_of(weapon, ruled.values) != charge_ms_of(weapon, predicted.values))
        awaited->head.inexact.set(Inexact::attacker_changed);
    const bool comparable =
        !ruled.clamped && !ruled.inexact && ruled.outcome != Outcome::refused && !predicted.inexact;
    if (ruled.is_final() && awaited->live && comparable) {
        if (!awaited->answered_at) awaited->answered_at = now;
        if (now - *awaited->answered_at < max_wait_for_samples) return false;
    }

    for (const RuledContact& contact : verdict.contacts) {
        digest(awaited->ruled, contact.contact);
    }
    if (ruled.inexact && awaited->withheld == EntityId::none)
        awaited->withheld = first_withheld(verdict, history_);
    Verdict told = verdict;
    told.head.inexact.set(predicted.inexact.cause());
    if (ruled.is_final() && awaited->live && comparable)
        told.head.inexact.set(Inexact::unfinished_prediction);
    if (!ruled.is_final()) {
        // A step that touched a withheld body is flagged by itself, and what follows it can differ too.
        awaited->head.inexact.set(ruled.inexact.cause());
        events_.push(told);
        return true;
    }
    if (ruled.outcome != Outcome::refused) origin_accepted_[predicted.weapon] = true;
    if (ruled.reason == Reason::origin_too_far) origin_accepted_[predicted.weapon] = false;
    const bool contacts_withheld = game_.rules.audience == Audience::host;
    events_.push(told, ruled.outcome != predicted.outcome || ruled.reason != predicted.reason ||
                           (!contacts_withheld && awaited->ruled != awaited->predicted));
    report(*awaited, told.head.inexact);
    release(*awaited);
    awaited_.erase(awaited_.begin() + (awaited - awaited_.data()));
    return true;
}

void Predictions::report(const Awaited& awaited, InexactFlag told) {
    Inexact cause = awaited.head.inexact ? awaited.head.inexact.cause() : told.cause();
    if (cause == Inexact::remote && game_.rules.audience == Audience::host)
        cause = Inexact::contacts_withheld;
    if (cause == Inexact::remote && awaited.withheld != EntityId::none) cause = Inexact::withheld_body;
    if (cause != Inexact::exact) reports_.add({{}, awaited.head.number, cause, awaited.withheld});
}

void Predictions::stop_stepping() {
    for (Awaited& awaited : awaited_) {
        if (!awaited.live) continue;
        release(awaited);
        awaited.head.inexact.set(Inexact::new_epoch);
    }
}

void Predictions::give_up() {
    for (const Awaited& awaited : awaited_) {
        events_.push(unanswered(awaited.head), true);
    }
    awaited_.clear();
    attacks_.clear();
}

std::optional<MatchTime> Predictions::fire_of(AttackNumber number) {
    const Awaited* awaited = find(number);
    return awaited != nullptr ? std::optional(awaited->fire) : std::nullopt;
}

void Predictions::for_each_awaited(FunctionRef<void(AttackNumber)> visit) const {
    for (const Awaited& awaited : awaited_) {
        visit(awaited.head.number);
    }
}

Predictions::Awaited* Predictions::find(AttackNumber number) {
    const auto found = std::find_if(awaited_.begin(), awaited_.end(),
                                    [&](const Awaited& awaited) { return awaited.head.number == number; });
    return found == awaited_.end() ? nullptr : &*found;
}

}  // namespace hantei
