#include "shared/match/health_table.hpp"

#include <tuple>

#include "base/core/run_of.hpp"

namespace hantei {
namespace {

/// A contact's damage is a float, so a sum of them is off by at most this share of itself.
constexpr double damage_rounding = 1.0 / (1 << 23);

std::size_t breakable_parts(const Rig& rig) {
    const PartBits parts = parts_where(rig, [](const Part& part) { return part.rules.health.has_value(); });
    const int count = std::popcount(parts.low) + std::popcount(parts.high);
    return static_cast<std::size_t>(count);
}

}  // namespace

float HealthTable::Health::take(float damage) {
    const double before = left;
    taken += damage;
    left -= damage;
    // Six hits of a sixth must kill, so a remainder that is only rounding error counts as nothing.
    if (left > std::min(taken * damage_rounding, damage / 2.0)) return damage;
    left = 0;
    return std::min(damage, static_cast<float>(before));
}

float HealthTable::Health::heal(float damage, double full) {
    if (left == 0 || left >= full) return 0;
    const double before = std::exchange(left, std::min(left - damage, full));
    taken = left == full ? 0 : taken - damage;
    return static_cast<float>(before - left);
}

HealthTable::HealthTable(const Game& game, const History& history) : game_(game), history_(history) {
    if (!game.rules.damage.enabled) return;
    // Twice as many, since those that have gone are forgotten late.
    bodies_.reserve(2 * history.shape().bodies);
    props_.reserve(most_values_per_prop(game.rigs) ? 2 * history.shape().props : 0);
    std::size_t of_body = 0, of_prop = 0;
    for (const Rig& rig : game.rigs) {
        std::size_t& most = rig.is_prop ? of_prop : of_body;
        most = std::max(most, breakable_parts(rig));
    }
    parts_.reserve(bodies_.capacity() * of_body + props_.capacity() * of_prop);
}

std::optional<PropId> HealthTable::prop_id(EntityId entity) const {
    const Props& props = history_.props();
    const auto slot = props.slot_of(entity);
    const auto last =
        slot ? props.change_at(*slot, history_.newest_closed().value_or(max_tick)) : std::nullopt;
    return last && last->pose.head.entity == entity ? std::optional(last->id) : std::nullopt;
}

HealthTable::Life* HealthTable::present_life(EntityId entity) {
    const PoseHead* state = game_.rules.damage.enabled ? history_.newest_head(entity) : nullptr;
    if (state == nullptr) return nullptr;
    const Rig& rig = game_.rigs[state->rig];
    const Life fresh{.entity = entity,
                     .number = state->life,
                     .health = {full_health(rig, game_.rules)},
                     .has_left = history_.head(history_.newest_closed().value(), entity) == nullptr,
                     .prop = rig.is_prop ? prop_id(entity) : std::nullopt};
    std::vector<Life>& lives = rig.is_prop ? props_ : bodies_;
    if (rig.is_prop && props_.size() == props_.capacity())
        forget_if(props_, [&](const Life& life) { return !history_.contains(life.entity); });

    auto life = std::ranges::lower_bound(lives, entity, {}, &Life::entity);
    if (life == lives.end() || life->entity != entity) {
        // The id may have passed from a prop to another body, or the other way.
        forget_if(rig.is_prop ? bodies_ : props_, [&](const Life& other) { return other.entity == entity; });
        return &*lives.insert(life, fresh);
    }
    if (life->number != fresh.number || life->prop != fresh.prop) {
        forget_parts(entity);
        *life = fresh;
    }
    return &*life;
}

HealthTable::Health& HealthTable::part(EntityId entity, std::uint8_t rig, std::uint8_t part) {
    const auto key_of = [](const PartHealth& of) { return std::tuple(of.entity, of.rig, of.part); };
    const PartHealth fresh{entity, rig, part, {part_of(game_.rigs[rig], part).rules.health.value()}};
    const auto known = std::ranges::lower_bound(parts_, key_of(fresh), {}, key_of);
    return (known != parts_.end() && key_of(*known) == key_of(fresh) ? known : parts_.insert(known, fresh))
        ->health;
}

const HealthTable::Life* HealthTable::find(EntityId entity, std::uint16_t life,
                                           std::optional<PropId> prop) const {
    const std::vector<Life>& lives = prop ? props_ : bodies_;
    const auto known = std::ranges::lower_bound(lives, entity, {}, &Life::entity);
    const bool is_it =
        known != lives.end() && known->entity == entity && known->number == life && known->prop == prop;
    return is_it ? &*known : nullptr;
}

std::span<const HealthTable::PartHealth> HealthTable::parts_of(EntityId entity) const {
    const auto [first, last] = run_of(parts_, entity, &PartHealth::entity);
    return {first, last};
}

void HealthTable::on_tick_closed(Tick tick) {
    forget_if(bodies_, [&](const Life& life) {
        return life.has_left &&
               (!history_.contains(life.entity) || history_.head(tick, life.entity) != nullptr);
    });
    for (Life& life : bodies_) {
        life.has_left = history_.presence(tick, life.entity) == Presence::absent;
    }
}

void HealthTable::clear() {
    bodies_.clear();
    props_.clear();
    parts_.clear();
}

template <typename Test>
void HealthTable::forget_if(std::vector<Life>& lives, const Test& test) {
    std::erase_if(lives, [&](const Life& life) {
        const bool is_gone = test(life);
        if (is_gone) forget_parts(life.entity);
        return is_gone;
    });
}

void HealthTable::forget_parts(EntityId entity) {
    const auto [first, last] = run_of(parts_, entity, &PartHealth::entity);
    parts_.erase(first, last);
}

}  // namespace hantei
