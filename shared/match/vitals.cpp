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
      rate_(rate),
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

Objection Vitals::check_alive(const PoseHead& attacker, MatchTime fire, MatchTime arrival) const {
    const bool trades = rules_.trades != Trades::off;
    if (const auto death = death_of(attacker.entity, attacker.life)) {
        if (!trades) return Objection::of(Rule::killed_without_trades, rate_, arrival, *death);
        const MatchTime last = *death + grace_;
        return fire <= last ? Objection{} : Objection::of(Rule::killed, rate_, fire, last);
    }
    const auto require_alive_at = [&](MatchTime time) {
        const auto sample = sample_before(time, attacker.entity, history_);
        const bool alive = sample && sample->head.life == attacker.life && !is_flagged_dead(sample->head);
        return alive ? Objection{} : Objection::of(Rule::not_alive, rate_, time);
    };
    if (!is_flagged_dead(attacker)) return trades ? Objection{} : require_alive_at(std::max(fire, arrival));
    return trades ? require_alive_at(fire - grace_) : Objection::of(Rule::not_alive, rate_, fire);
}

std::vector<Vitals::Life> Vitals::lives() const {
    std::vector<Life> kept;
    for (std::size_t ring = 0; ring < lives_.size(); ++ring) {
        const Life& life = lives_[ring];
        if (life.entity != EntityId::none && history_.ring_of(life.entity) == ring) kept.push_back(life);
    }
    return kept;
}

void Vitals::restore(std::span<const Life> lives) {
    if (!rules_.enabled) return;
    for (const Life& life : lives) {
        const auto ring = history_.ring_of(life.entity);
        if (!ring) continue;
        if (*ring >= lives_.size()) lives_.resize(*ring + 1);
        lives_[*ring] = life;
    }
}

}  // namespace hantei
