#include "shared/match/cooldowns.hpp"

#include "shared/game/filled_in.hpp"

namespace hantei {

Cooldowns::Cooldowns(const Game& game) : game_(game) {
    // Every group that a body can hold at once, of every body, in its present life and in the one before.
    cooldowns_.reserve(2 * game.rules.max_bodies *
                       std::clamp<std::size_t>(game.cooldown_groups.size(), 1, weapon_slots));
}

std::optional<MatchTime> Cooldowns::ready_at(const Attacker& attacker, WeaponIndex weapon) const {
    const Weapon& used = game_.weapons[weapon];
    std::optional<MatchTime> ready;
    for (const Cooldown& cooldown : cooldowns_) {
        if (cooldown.entity != attacker.entity || cooldown.group != used.cooldown_group) continue;
        if (cooldown.life == attacker.life || !used.respawn_resets_cooldown)
            ready = std::max(ready.value_or(cooldown.ends), cooldown.ends);
    }
    return ready;
}

void Cooldowns::start(const Attacker& attacker, WeaponIndex weapon, MatchTime from,
                      const AttackValues& values) {
    const Weapon& used = game_.weapons[weapon];
    const MatchTime ends = from + game_.rules.time.tick_rate.duration(cooldown_of(used, values));
    const Cooldown started{ends, attacker.entity, used.cooldown_group, attacker.life, false, from};
    auto slot = std::ranges::find_if(cooldowns_, [&](const Cooldown& other) {
        return other.entity == started.entity && other.group == started.group && other.life == started.life;
    });
    if (slot == cooldowns_.end() && cooldowns_.size() < cooldowns_.capacity())
        return cooldowns_.push_back(started);
    // Only the cooldowns of many bodies and lives that are gone can fill the list, so one of those gives way.
    if (slot == cooldowns_.end()) {
        slot = std::ranges::min_element(cooldowns_, {},
                                        [](const Cooldown& c) { return std::pair(!c.has_left, c.ends); });
    }
    *slot = started;
}

void Cooldowns::cancel(EntityId entity, WeaponIndex weapon, MatchTime from) {
    const Weapon& used = game_.weapons[weapon];
    std::erase_if(cooldowns_, [&](const Cooldown& cooldown) {
        return cooldown.entity == entity && cooldown.group == used.cooldown_group && cooldown.began == from;
    });
}

void Cooldowns::reset(EntityId entity, std::optional<WeaponIndex> weapon) {
    std::erase_if(cooldowns_, [&](const Cooldown& cooldown) {
        return cooldown.entity == entity &&
               (!weapon || cooldown.group == game_.weapons[*weapon].cooldown_group);
    });
}

void Cooldowns::on_tick_closed(Tick tick, const History& history) {
    const TimeRules& rules = game_.rules.time;
    // An attack can be `max_view_age` old on arrival, and can then wait as long again for its ticks.
    const MatchTime oldest = MatchTime::at(tick) - rules.tick_rate.duration(2 * rules.max_view_age);
    for (Cooldown& cooldown : cooldowns_) {
        if (cooldown.ends <= MatchTime::at(tick)) continue;
        const PoseHead* head = history.head(tick, cooldown.entity);
        // A body that returns in another life has respawned. One that returns in the same life is a new body.
        if (cooldown.has_left && head != nullptr && head->life == cooldown.life) cooldown.ends = oldest;
        // A client can attack with a body that its samples do not show yet, and that one has not left.
        cooldown.has_left = history.presence(tick, cooldown.entity) == Presence::absent &&
                            (cooldown.has_left || history.contains(cooldown.entity));
    }
    std::erase_if(cooldowns_, [&](const Cooldown& cooldown) { return cooldown.ends <= oldest; });
}

void Cooldowns::pass_to_new_lives(MatchTime since, Tick tick, const History& history) {
    for (Cooldown& cooldown : cooldowns_) {
        const auto sample = cooldown.began >= since ? history.sample(tick, cooldown.entity) : std::nullopt;
        if (sample) cooldown.life = sample->head.life;
    }
}

void Cooldowns::assign(std::span<const Cooldown> cooldowns) {
    const auto kept = cooldowns.first(std::min(cooldowns.size(), cooldowns_.capacity()));
    cooldowns_.assign(kept.begin(), kept.end());
}

}  // namespace hantei
