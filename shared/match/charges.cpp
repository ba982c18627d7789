#include "shared/match/charges.hpp"

namespace hantei {
namespace {

/// One more takes the place of the body's oldest.
constexpr std::size_t max_per_body = 4;

}  // namespace

Charges::Charges(const Game& game) : game_(game) {
    if (std::ranges::any_of(game.weapons, [](const Weapon& weapon) { return weapon.charge.has_value(); }))
        held_.reserve(max_per_body * game.rules.max_bodies);
}

void Charges::begin(EntityId entity, WeaponIndex weapon, MatchTime at, const Cooldowns& cooldowns,
                    const History& history) {
    const PoseHead* body = history.newest_head(entity);
    if (!game_.weapons[weapon].charge || body == nullptr) return;
    std::erase_if(held_, [&](const Held& held) { return held.entity == entity && held.weapon == weapon; });
    if (static_cast<std::size_t>(std::ranges::count(held_, entity, &Held::entity)) == max_per_body)
        held_.erase(std::ranges::find(held_, entity, &Held::entity));
    if (held_.size() == max_per_body * game_.rules.max_bodies) held_.erase(held_.begin());
    const auto ready = cooldowns.ready_at({entity, body->life}, weapon);
    held_.push_back({entity, weapon, at, std::max(at, ready.value_or(at))});
}

float Charges::held_ms(const Attack& attack) const {
    for (const Held& held : held_) {
        if (held.entity != attack.attacker || held.weapon != attack.weapon) continue;
        if (held.lost && attack.view.time > *held.lost) break;
        const double built_ms = game_.rules.time.tick_rate.seconds(attack.fire - held.builds_from) * 1000;
        const auto full_ms = static_cast<double>(game_.weapons[held.weapon].charge.value().full.count());
        return static_cast<float>(std::clamp(built_ms, 0.0, full_ms));
    }
    return 0;
}

void Charges::spend(const Attack& attack) {
    std::erase_if(held_, [&](const Held& held) {
        return held.entity == attack.attacker &&
               game_.weapons[held.weapon].cooldown_group == game_.weapons[attack.weapon].cooldown_group;
    });
}

void Charges::on_reset(EntityId entity, std::optional<WeaponIndex> weapon, MatchTime now) {
    for (Held& held : held_) {
        const WeaponIndex group = game_.weapons[weapon.value_or(held.weapon)].cooldown_group;
        if (held.entity == entity && game_.weapons[held.weapon].cooldown_group == group)
            held.builds_from = std::max(held.began, std::min(held.builds_from, now));
    }
}

void Charges::on_tick_closed(Tick tick, const History& history) {
    // Only snapshots count, since a client sees no other ticks.
    if (held_.empty() || tick.number % history.shape().snapshot_interval != 0) return;
    const MatchTime now = MatchTime::at(tick);
    // A player can begin with a life or a weapon that its samples take this long to show.
    const Duration lag = game_.rules.time.tick_rate.duration(game_.rules.time.max_view_age);
    for (Held& held : held_) {
        if (held.lost || now < held.began + lag) continue;
        const PoseHead* head = history.head(tick, held.entity);
        if (head != nullptr && !held.life) held.life = head->life;
        if (head == nullptr || head->life != held.life || (head->flags & pose_flags::dead) != 0 ||
            !holds(head->weapons, held.weapon, game_))
            held.lost = now;
    }
    std::erase_if(held_, [&](const Held& held) { return held.lost && *held.lost + lag + lag < now; });
}

}  // namespace hantei
