#pragma once

#include <vector>

#include "shared/game/game.hpp"
#include "shared/judge/attacker.hpp"

namespace hantei {

/// When each body may next use each cooldown group. A cooldown belongs to the body, whoever controls it. The
/// client and the match both keep these, from the same fire times, so they agree as long as the client has
/// seen every attack of the body.
class Cooldowns {
public:
    struct Cooldown {
        MatchTime ends;
        EntityId entity;
        WeaponIndex group;
        /// The body's life when it attacked.
        std::uint16_t life = 0;
        /// A tick has closed without the body since.
        bool has_left = false;
        /// When it began. Only a client needs it.
        MatchTime began{};
    };

    /// The game must outlive them.
    explicit Cooldowns(const Game& game);

    /// When the weapon's last cooldown ends or ended. Nothing if it has none that is remembered.
    [[nodiscard]] std::optional<MatchTime> ready_at(const Attacker& attacker, WeaponIndex weapon) const;
    void start(const Attacker& attacker, WeaponIndex weapon, MatchTime from, const AttackValues& values = {});
    /// Ends the body's cooldown in the weapon's group, or with no weapon in every group.
    void reset(EntityId entity, std::optional<WeaponIndex> weapon);
    /// Takes back the cooldown that was started from this time, unless a later one has replaced it.
    void cancel(EntityId entity, WeaponIndex weapon, MatchTime from);
    /// Call it when a tick closes. It forgets the cooldowns that no attack can be dated before any more, and
    /// those of a body whose id has passed to a new one.
    void on_tick_closed(Tick tick, const History& history);
    /// For a client, whose player can attack in a new life before a snapshot shows it. The cooldowns that
    /// began from `since` on pass to the life that their body has in this tick.
    void pass_to_new_lives(MatchTime since, Tick tick, const History& history);

    [[nodiscard]] const std::vector<Cooldown>& all() const { return cooldowns_; }
    void assign(std::span<const Cooldown> cooldowns);

private:
    const Game& game_;
    std::vector<Cooldown> cooldowns_;
};

}  // namespace hantei
