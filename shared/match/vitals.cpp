#include "shared/match/vitals.hpp"

#include "shared/match/attacker_rules.hpp"

namespace hantei {
namespace {

bool is_flagged_dead(const PoseHead& state) {
    return (state.flags & pose_flags::dead) != 0;
}

}  // namespace

Vitals::Vitals(const DamageRules& rules, TickRate rate, const History& history)
    : rules_(rules),
      grace_(rules.trades == Trades::grace ? rate.duration(rules.trade_grace) : Duration{}),
      history_(history) {
    if (rules.enabled) lives_.reserve(history.shape().bodies);
}

Vitals::Life* Vitals::present_life(EntityId entity) {
    const auto ring = history_.ring_of(entity);
    const auto newest = history_.newest_closed();
    if (!rules_.enabled || !ring || !newest) return nullptr;
    for (Tick tick = *newest; tick >= history_.oldest_tick(); tick = tick - 1) {
        const PoseHead* state = history_.head_in(*ring, tick);
        if (state == nullptr) continue;
        if (*ring >= lives_.size()) lives_.resize(*ring + 1);
        Life& life = lives_[*ring];
        if (life.entity != entity || life.number != state->life) {
            life = {entity, state->life, static_cast<float>(rules_.health), std::nullopt};
        }
        return &life;
    }
    return nullptr;
}

RuledContact Vitals::wound(const Contact& contact, MatchTime now) {
    Life* life = is_hit(contact.kind) ? present_life(contact.entity) : nullptr;
    if (life == nullptr || life->number != contact.life || life->death) return {contact};
    const float dealt = std::min(contact.damage, life->health);
    life->health -= dealt;
    if (life->health == 0) life->death = now;
    return {contact, dealt, life->health};
}

void Vitals::set_health(EntityId entity, float health, MatchTime now) {
    Life* life = present_life(entity);
    if (life == nullptr || life->death) return;
    life->health = health;
    if (health == 0) life->death = now;
}

std::optional<MatchTime> Vitals::death_of(EntityId entity, std::uint16_t life) const {
    const auto ring = history_.ring_of(entity);
    if (!ring || *ring >= lives_.size()) return std::nullopt;
    const Life& known = lives_[*ring];
    return known.entity == entity && known.number == life ? known.death : std::nullopt;
}

bool Vitals::can_attack(const PoseHead& attacker, MatchTime fire, MatchTime arrival) const {
    if (const auto death = death_of(attacker.entity, attacker.life)) {
        return rules_.trades != Trades::off && fire - grace_ <= *death;
    }
    const auto was_alive_at = [&](MatchTime time) {
        const auto sample = sample_before(time, attacker.entity, history_);
        return sample && sample->head.life == attacker.life && !is_flagged_dead(sample->head);
    };
    if (rules_.trades == Trades::off)
        return !is_flagged_dead(attacker) && was_alive_at(std::max(fire, arrival));
    return !is_flagged_dead(attacker) || was_alive_at(fire - grace_);
}

}  // namespace hantei
