#include "shared/match/damage_layer.hpp"

#include "shared/match/time_rules.hpp"

namespace hantei {
namespace {

/// A contact's damage is a float, so a sum of them is off by at most this share of itself.
constexpr double damage_rounding = 1.0 / (1 << 23);

bool is_flagged_dead(const PoseHead& state) {
    return (state.flags & pose_flags::dead) != 0;
}

}  // namespace

DamageLayer::DamageLayer(const DamageRules& rules, TickRate rate, const History& history)
    : rules_(rules),
      rate_(rate),
      grace_(rules.trades == Trades::grace ? rate.duration(rules.trade_grace) : Duration{}),
      history_(history) {
    if (!rules.enabled) return;
    lives_.reserve(2 * history.shape().bodies);
    next_tick_.reserve(history.shape().bodies);
}

DamageLayer::Life* DamageLayer::present_life(EntityId entity) {
    const PoseHead* state = rules_.enabled ? history_.newest_head(entity) : nullptr;
    if (state == nullptr) return nullptr;
    const Life fresh{.entity = entity,
                     .number = state->life,
                     .health = rules_.health,
                     .has_left = !history_.sample(history_.newest_closed().value(), entity)};
    auto life = std::ranges::lower_bound(lives_, entity, {}, &Life::entity);
    if (life == lives_.end() || life->entity != entity) life = lives_.insert(life, fresh);
    if (life->number != fresh.number) *life = fresh;
    return &*life;
}

/// Whether the body left at some tick from `since` on, and its id was posed again afterward.
bool DamageLayer::has_been_reused(EntityId entity, Tick since) const {
    bool has_left = false;
    for (Tick tick = std::max(since, history_.oldest_tick()); tick <= history_.newest_closed();
         tick = tick + 1) {
        const Presence presence = history_.presence(tick, entity);
        if (has_left && presence == Presence::present) return true;
        has_left |= presence == Presence::absent;
    }
    return false;
}

RuledContact DamageLayer::deal(const Contact& contact, MatchTime used, MatchTime now) {
    Life* life = is_hit(contact.kind) ? present_life(contact.entity) : nullptr;
    if (life == nullptr || life->number != contact.life || life->death) return {contact};
    if (has_been_reused(contact.entity, (used + Duration{contact.delay}).tick())) return {contact};

    const double before = life->health;
    life->taken += contact.damage;
    life->health -= contact.damage;
    // Six hits of a sixth must kill, so a remainder that is only rounding error counts as nothing.
    if (life->health <= std::min(life->taken * damage_rounding, contact.damage / 2.0)) {
        life->health = 0;
        life->death = now;
    }
    const float dealt = life->death ? std::min(contact.damage, static_cast<float>(before)) : contact.damage;
    return {contact, dealt, WireHealth::of(life->health).sum()};
}

void DamageLayer::set_health(const SetHealth& change, MatchTime now) {
    if (change.next_tick) {
        if (next_tick_.size() < next_tick_.capacity()) next_tick_.push_back(change);
    } else if (Life* life = present_life(change.entity)) {
        life->health = change.health;
        life->taken = 0;
        life->death = change.health > 0 ? std::nullopt : std::optional(life->death.value_or(now));
    }
}

void DamageLayer::on_tick_closed(Tick tick) {
    std::erase_if(lives_, [&](const Life& life) {
        return life.has_left && (!history_.contains(life.entity) || history_.sample(tick, life.entity));
    });
    for (Life& life : lives_) {
        life.has_left = history_.presence(tick, life.entity) == Presence::absent;
    }
    for (const SetHealth& change : next_tick_) {
        set_health({change.entity, change.health}, MatchTime::at(tick));
    }
    next_tick_.clear();
}

void DamageLayer::clear() {
    lives_.clear();
}

std::optional<MatchTime> DamageLayer::death_of(EntityId entity, std::uint16_t life) const {
    const auto known = std::ranges::lower_bound(lives_, entity, {}, &Life::entity);
    return known != lives_.end() && known->entity == entity && known->number == life ? known->death
                                                                                     : std::nullopt;
}

RuleCheck DamageLayer::check_alive(const LifeSpan& life, MatchTime fire, MatchTime arrival) const {
    const bool trades = rules_.trades != Trades::off;
    const EntityId entity = life.head.entity;
    if (const auto death = death_of(entity, life.head.life)) {
        if (!trades) return Rejection::of(Rule::killed_without_trades, rate_, arrival, *death);
        const MatchTime last = *death + grace_;
        return fire <= last ? RuleCheck{} : Rejection::of(Rule::killed, rate_, fire, last);
    }
    if (life.is_current && !is_flagged_dead(life.head)) return {};

    const auto was_alive_at = [&](MatchTime time) {
        const auto sample = sample_before(time, entity, history_);
        return sample && sample->head.life == life.head.life && !is_flagged_dead(sample->head);
    };
    if (trades && (was_alive_at(fire) || was_alive_at(fire - grace_))) return {};
    const bool has_left = !is_flagged_dead(life.head) && !sample_before(arrival, entity, history_);
    return Rejection::of(has_left ? Rule::no_attacker : Rule::not_alive, rate_, trades ? fire : arrival);
}

void DamageLayer::restore(std::span<const Life> lives) {
    for (const Life& life : lives) {
        if (Life* present = present_life(life.entity)) *present = life;
    }
}

}  // namespace hantei
