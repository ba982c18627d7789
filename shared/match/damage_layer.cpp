#include "shared/match/damage_layer.hpp"

#include "shared/match/attacker_rules.hpp"

namespace hantei {
namespace {

bool is_flagged_dead(const PoseHead& state) {
    return (state.flags & pose_flags::dead) != 0;
}

bool by_entity(const DamageLayer::Life& life, EntityId entity) {
    return life.entity < entity;
}

}  // namespace

DamageLayer::DamageLayer(const DamageRules& rules, TickRate rate, const History& history)
    : rules_(rules),
      rate_(rate),
      grace_(rules.trades == Trades::grace ? rate.duration(rules.trade_grace) : Duration{}),
      history_(history) {
    if (rules.enabled) lives_.reserve(2 * history.shape().bodies);
}

DamageLayer::Life* DamageLayer::present_life(EntityId entity) {
    const PoseHead* state = rules_.enabled ? history_.newest_head(entity) : nullptr;
    if (state == nullptr) return nullptr;
    const Life fresh{entity, state->life, static_cast<float>(rules_.health), std::nullopt};
    auto life = std::lower_bound(lives_.begin(), lives_.end(), entity, by_entity);
    if (life == lives_.end() || life->entity != entity) life = lives_.insert(life, fresh);
    if (life->number != fresh.number) *life = fresh;
    return &*life;
}

RuledContact DamageLayer::deal(const Contact& contact, MatchTime now) {
    Life* life = is_hit(contact.kind) ? present_life(contact.entity) : nullptr;
    if (life == nullptr || life->number != contact.life || life->death) return {contact};
    const float dealt = std::min(contact.damage, life->health);
    life->health -= dealt;
    if (life->health == 0) life->death = now;
    return {contact, dealt, life->health};
}

void DamageLayer::set_health(EntityId entity, float health, MatchTime now) {
    Life* life = present_life(entity);
    if (life == nullptr || life->death) return;
    life->health = health;
    if (health == 0) life->death = now;
}

std::optional<MatchTime> DamageLayer::death_of(EntityId entity, std::uint16_t life) const {
    const auto known = std::lower_bound(lives_.begin(), lives_.end(), entity, by_entity);
    return known != lives_.end() && known->entity == entity && known->number == life ? known->death
                                                                                     : std::nullopt;
}

RuleCheck DamageLayer::check_alive(const PoseHead& attacker, MatchTime fire, MatchTime arrival) const {
    const bool trades = rules_.trades != Trades::off;
    if (const auto death = death_of(attacker.entity, attacker.life)) {
        if (!trades) return Rejection::of(Rule::killed_without_trades, rate_, arrival, *death);
        const MatchTime last = *death + grace_;
        return fire <= last ? RuleCheck{} : Rejection::of(Rule::killed, rate_, fire, last);
    }
    const auto require_alive_at = [&](MatchTime time) {
        const auto sample = sample_before(time, attacker.entity, history_);
        const bool alive = sample && sample->head.life == attacker.life && !is_flagged_dead(sample->head);
        return alive ? RuleCheck{} : Rejection::of(Rule::not_alive, rate_, time);
    };
    if (!is_flagged_dead(attacker)) return trades ? RuleCheck{} : require_alive_at(std::max(fire, arrival));
    return trades ? require_alive_at(fire - grace_) : Rejection::of(Rule::not_alive, rate_, fire);
}

void DamageLayer::forget_leavers() {
    std::erase_if(lives_, [&](const Life& life) { return !history_.contains(life.entity); });
}

void DamageLayer::restore(std::span<const Life> lives) {
    for (const Life& life : lives) {
        if (Life* present = present_life(life.entity)) *present = life;
    }
}

}  // namespace hantei
