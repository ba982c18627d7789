#include "shared/match/damage_layer.hpp"

#include "shared/match/time_rules.hpp"

namespace hantei {
namespace {

bool is_flagged_dead(const PoseHead& state) {
    return (state.flags & pose_flags::dead) != 0;
}

}  // namespace

DamageLayer::DamageLayer(const Game& game, const History& history)
    : game_(game),
      rules_(game.rules.damage),
      rate_(game.rules.time.tick_rate),
      grace_(rules_.trades == Trades::grace ? rate_.duration(rules_.trade_grace) : Duration{}),
      history_(history),
      table_(game, history) {
    waiting_.reserve(max_waiting_health(game));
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

HealthTable::Life* DamageLayer::victim_of(const Contact& contact, MatchTime used) {
    HealthTable::Life* life = table_.present_life(contact.entity);
    if (life == nullptr || life->number != contact.life) return nullptr;
    const Tick tick = (used + Duration{contact.delay}).tick();
    // A prop can be removed and its id used again within one tick.
    const auto met = life->prop ? history_.props().find(contact.entity, tick) : std::nullopt;
    return (met && met->id != life->prop) || has_been_reused(contact.entity, tick) ? nullptr : life;
}

RuledContact DamageLayer::deal(const Contact& contact, MatchTime used, MatchTime now) {
    RuledContact ruled{contact};
    if (!rules_.enabled || (!is_hit(contact.kind) && contact.damage == 0)) return ruled;
    const Rig& rig = game_.rigs[contact.rig];
    const double share = body_share_of(rig, contact.part);
    const bool is_breakable = part_of(rig, contact.part).rules.health.has_value();
    HealthTable::Life* life =
        is_hit(contact.kind) || share > 0 || is_breakable ? victim_of(contact, used) : nullptr;
    if (life == nullptr || life->death) return ruled;

    const auto apply = [](HealthTable::Health& health, float damage, double full) {
        return damage < 0 ? health.heal(damage, full) : health.take(damage);
    };
    if (is_breakable) {
        HealthTable::Health& part = table_.part(contact.entity, contact.rig, contact.part);
        ruled.part = {apply(part, contact.damage, *part_of(rig, contact.part).rules.health),
                      static_cast<float>(part.left)};
    }
    ruled.dealt =
        apply(life->health, static_cast<float>(contact.damage * share), full_health(rig, game_.rules));
    ruled.health = WireHealth::of(life->health.left).sum();
    if (life->health.left == 0) life->death = now;
    losses_ += life->death || ruled.part.has_broken() ? 1 : 0;
    return ruled;
}

std::optional<HealthChange> DamageLayer::set_health(const SetHealth& change, MatchTime now) {
    if (change.next_tick) {
        wait({{change.entity, change.health, false, change.part}, std::nullopt});
        return std::nullopt;
    }
    HealthTable::Life* life = table_.present_life(change.entity);
    if (life == nullptr) return std::nullopt;
    if (change.part == no_index) {
        life->health = {change.health};
        life->death = change.health > 0 ? std::nullopt : std::optional(life->death.value_or(now));
    } else {
        const std::uint8_t rig = history_.newest_head(change.entity)->rig;
        if (!has_part(game_.rigs[rig], change.part) || !part_of(game_.rigs[rig], change.part).rules.health)
            return std::nullopt;
        table_.part(change.entity, rig, change.part) = {change.health};
    }
    return HealthChange{change.entity, change.part, change.health, now.tick()};
}

void DamageLayer::wait(const Waiting& waiting) {
    if (waiting_.size() < waiting_.capacity()) waiting_.push_back(waiting);
}

void DamageLayer::on_tick_closed(Tick tick, FunctionRef<void(const HealthChange&)> visit) {
    table_.on_tick_closed(tick);
    std::erase_if(waiting_, [&](const Waiting& waiting) {
        if (waiting.tick && (*waiting.tick > tick || !history_.has_props_of(tick))) return false;
        if (const auto changed = set_health(waiting.change, MatchTime::at(tick))) visit(*changed);
        return true;
    });
}

void DamageLayer::clear() {
    table_.clear();
    std::erase_if(waiting_, [](const Waiting& waiting) { return waiting.tick.has_value(); });
}

void DamageLayer::learn(const Notice& notice) {
    if (!rules_.enabled) return;
    if (const auto* changed = std::get_if<HealthChange>(&notice)) {
        // It can be for a life that this copy's history has yet to show.
        wait({{changed->entity, changed->health, false, changed->part}, changed->tick});
        if (const auto newest = history_.newest_closed()) on_tick_closed(*newest);
    }
    const auto* verdict = std::get_if<Verdict>(&notice);
    if (verdict == nullptr) return;
    for (const auto& [contact, dealt, health, part] : verdict->contacts) {
        HealthTable::Life* life =
            dealt != 0 || part.dealt != 0 ? victim_of(contact, verdict->head.used) : nullptr;
        if (life == nullptr) continue;
        life->health = {health};
        life->death = health > 0 ? std::nullopt : std::optional(verdict->head.used);
        if (part.dealt != 0) table_.part(contact.entity, contact.rig, contact.part) = {part.health};
    }
}

const HealthTable::Life* DamageLayer::find(const PoseHead& state) const {
    if (!rules_.enabled) return nullptr;
    if (!game_.rigs[state.rig].is_prop) return table_.find(state.entity, state.life, std::nullopt);
    const auto prop = history_.props().find(state.entity);
    return prop ? table_.find(state.entity, state.life, prop->id) : nullptr;
}

std::optional<double> DamageLayer::health_of(EntityId entity, std::uint8_t part) const {
    const PoseHead* state = history_.newest_head(entity);
    if (state == nullptr) return std::nullopt;
    const Rig& rig = game_.rigs[state->rig];
    const auto* life = table_.find(entity, state->life, rig.is_prop ? table_.prop_id(entity) : std::nullopt);
    if (part == no_index) return life != nullptr ? life->health.left : full_health(rig, game_.rules);
    if (!has_part(rig, part)) return std::nullopt;
    for (const HealthTable::PartHealth& known : table_.parts_of(entity)) {
        if (life != nullptr && known.rig == state->rig && known.part == part) return known.health.left;
    }
    return part_of(rig, part).rules.health;
}

std::optional<MatchTime> DamageLayer::death_of(const PoseHead& state) const {
    const HealthTable::Life* life = find(state);
    return life != nullptr ? life->death : std::nullopt;
}

PartBits DamageLayer::broken_parts(const PoseHead& state) const {
    PartBits broken;
    if (find(state) == nullptr) return broken;
    for (const HealthTable::PartHealth& known : table_.parts_of(state.entity)) {
        if (known.rig == state.rig && known.health.left == 0) broken.add(known.part);
    }
    return broken;
}

void DamageLayer::show_in(Pose& pose) const {
    if (death_of(pose.head)) pose.head.flags |= pose_flags::dead;
    const Rig& rig = game_.rigs[pose.head.rig];
    if (const PartBits broken = broken_parts(pose.head); !broken.empty())
        set_parts_off(pose, rig, parts_off(pose.view(), rig) | broken);
}

std::optional<MatchTime> DamageLayer::last_trade(MatchTime death) const {
    return rules_.trades != Trades::off ? std::optional(death + grace_) : std::nullopt;
}

RuleCheck DamageLayer::check_alive(const LifeSpan& life, MatchTime fire, MatchTime arrival) const {
    const bool trades = rules_.trades != Trades::off;
    const EntityId entity = life.head.entity;
    if (const auto death = death_of(life.head)) {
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

DamageLayer::Saved DamageLayer::save() const {
    Saved saved{{table_.bodies().begin(), table_.bodies().end()},
                {table_.parts().begin(), table_.parts().end()}};
    for (const HealthTable::Life& life : table_.props()) {
        if (life.prop == table_.prop_id(life.entity)) saved.lives.push_back(life);
    }
    return saved;
}

void DamageLayer::restore(const Saved& saved) {
    for (const HealthTable::Life& life : saved.lives) {
        HealthTable::Life* present = table_.present_life(life.entity);
        if (present == nullptr) continue;
        *present = {life.entity, life.number, life.health, life.death, life.has_left, present->prop};
        for (const auto& [entity, rig, part, health] : saved.parts) {
            if (entity == life.entity) table_.part(entity, rig, part) = health;
        }
    }
}

}  // namespace hantei
