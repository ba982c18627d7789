#pragma once

#include <vector>

#include "shared/judge/attack.hpp"
#include "shared/match/cooldowns.hpp"

namespace hantei {

/// The weapons that bodies are charging. The client and the match both keep these, from the same times, so
/// they find the same charge unless one of them knows of a cooldown that the other does not.
class Charges {
public:
    struct Held {
        EntityId entity;
        WeaponIndex weapon;
        /// When the body began to hold it, and when the charge began to build.
        MatchTime began, builds_from;
        /// The body's life, once its samples have had time to show the one that began it.
        std::optional<std::uint16_t> life{};
        /// The first snapshot in which the body is gone, dead, in another life or without the weapon.
        std::optional<MatchTime> lost{};
    };

    /// The game must outlive them.
    explicit Charges(const Game& game);

    /// It does nothing for a weapon that has no charge, or for a body that is not in the history.
    void begin(EntityId entity, WeaponIndex weapon, MatchTime at, const Cooldowns& cooldowns,
               const History& history);
    /// For how long the attack's weapon has been charged at its fire time, up to a full charge.
    [[nodiscard]] float held_ms(const Attack& attack) const;
    /// An attack spends its body's charges in its cooldown group.
    void spend(const Attack& attack);
    /// A charge that was waiting for a cooldown, which `Cooldowns::reset` has just ended, builds from now.
    void on_reset(EntityId entity, std::optional<WeaponIndex> weapon, MatchTime now);
    void on_tick_closed(Tick tick, const History& history);

    [[nodiscard]] const std::vector<Held>& all() const { return held_; }
    void assign(std::span<const Held> held) { held_.assign(held.begin(), held.end()); }

private:
    const Game& game_;
    /// Oldest first.
    std::vector<Held> held_;
};

}  // namespace hantei
