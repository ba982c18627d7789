#include "shared/match/cooldowns.hpp"

namespace hantei {

std::optional<MatchTime> Cooldowns::blocked_until(const Attack& attack, const Game& game) const {
    const std::uint8_t group = game.weapons[attack.weapon].cooldown_group;
    std::size_t running = 0;
    for (const Cooldown& cooldown : running_) {
        if (cooldown.ends <= attack.fire) continue;
        if (cooldown.entity == attack.attacker && cooldown.group == group) return cooldown.ends;
        ++running;
    }
    if (running < running_.capacity()) return std::nullopt;
    const auto ends_sooner = [](const Cooldown& a, const Cooldown& b) { return a.ends < b.ends; };
    return std::min_element(running_.begin(), running_.end(), ends_sooner)->ends;
}

void Cooldowns::start(const Attack& attack, const Game& game) {
    const auto has_ended = [&](const Cooldown& cooldown) { return cooldown.ends <= attack.fire; };
    running_.truncate(std::remove_if(running_.begin(), running_.end(), has_ended) - running_.begin());
    const Weapon& weapon = game.weapons[attack.weapon];
    running_.push_back({attack.fire + game.rules.time.tick_rate.duration(weapon.cooldown), attack.attacker,
                        weapon.cooldown_group});
}

}  // namespace hantei
