#include "shared/match/cooldowns.hpp"

namespace hantei {

Cooldowns::Cooldowns(const Game& game) : game_(game) {
    // Every group of every body, in its present life and in the one before.
    cooldowns_.reserve(2 * game.rules.max_bodies * std::max<std::size_t>(game.cooldown_groups.size(), 1));
}

std::optional<MatchTime> Cooldowns::ready_at(const Attacker& attacker, std::uint8_t weapon) const {
    const Weapon& used = game_.weapons[weapon];
    std::optional<MatchTime> ready;
    for (const Cooldown& cooldown : cooldowns_) {
        if (cooldown.entity != attacker.entity || cooldown.group != used.cooldown_group) continue;
        if (cooldown.life == attacker.life || !used.respawn_resets_cooldown)
            ready = std::max(ready.value_or(cooldown.ends), cooldown.ends);
    }
    return ready;
}

void Cooldowns::start(const Attacker& attacker, std::uint8_t weapon, MatchTime from) {
    const Weapon& used = game_.weapons[weapon];
    const Cooldown started{from + game_.rules.time.tick_rate.duration(used.cooldown), attacker.entity,
                           used.cooldown_group, attacker.life};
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

void Cooldowns::cancel(EntityId entity, std::uint8_t weapon, MatchTime from) {
    const Weapon& used = game_.weapons[weapon];
    const MatchTime ends = from + game_.rules.time.tick_rate.duration(used.cooldown);
    std::erase_if(cooldowns_, [&](const Cooldown& cooldown) {
        return cooldown.entity == entity && cooldown.group == used.cooldown_group && cooldown.ends == ends;
    });
}

void Cooldowns::on_tick_closed(Tick tick, const History& history) {
    const TimeRules& rules = game_.rules.time;
    // An attack can be `max_view_age` old on arrival, and can then wait as long again for its ticks.
    const MatchTime oldest = MatchTime::at(tick) - rules.tick_rate.duration(2 * rules.max_view_age);
    for (Cooldown& cooldown : cooldowns_) {
        if (cooldown.ends <= MatchTime::at(tick)) continue;
        const auto sample = history.sample(tick, cooldown.entity);
        // A body that returns in another life has respawned. One that returns in the same life is a new body.
        if (cooldown.has_left && sample && sample->head.life == cooldown.life) cooldown.ends = oldest;
        // A client can attack with a body that its samples do not show yet, and that one has not left.
        cooldown.has_left = history.presence(tick, cooldown.entity) == Presence::absent &&
                            (cooldown.has_left || history.contains(cooldown.entity));
    }
    std::erase_if(cooldowns_, [&](const Cooldown& cooldown) { return cooldown.ends <= oldest; });
}

void Cooldowns::assign(std::span<const Cooldown> cooldowns) {
    const auto kept = cooldowns.first(std::min(cooldowns.size(), cooldowns_.capacity()));
    cooldowns_.assign(kept.begin(), kept.end());
}

}  // namespace hantei
