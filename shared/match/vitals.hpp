#pragma once

#include <vector>

#include "shared/game/game.hpp"
#include "shared/match/verdict.hpp"

namespace hantei {

/// Who is alive. With the damage layer it keeps each life's health; without, it reads the host's flags.
class Vitals {
public:
    struct Life {
        EntityId entity = EntityId::none;
        std::uint16_t number = 0;
        float health = 0;
        std::optional<MatchTime> death;
    };

    /// Both must outlive it.
    Vitals(const DamageRules& rules, TickRate rate, const History& history);

    /// Takes a contact's damage from the life that it hit. A life that has ended takes none.
    [[nodiscard]] RuledContact wound(const Contact& contact, MatchTime now);
    /// Sets the health of the entity's present life, unless that has ended.
    void set_health(EntityId entity, float health, MatchTime now);
    /// When the damage layer ended this life, if it has.
    [[nodiscard]] std::optional<MatchTime> death_of(EntityId entity, std::uint16_t life) const;
    /// Whether the trade rule lets the attacker, whose sample at `fire` this is, make the attack.
    [[nodiscard]] bool can_attack(const PoseHead& attacker, MatchTime fire, MatchTime arrival) const;
    /// For when the history is cleared.
    void clear() { lives_.clear(); }

private:
    /// The life of the entity's newest sample, or null once it has left the history.
    Life* present_life(EntityId entity);

    const DamageRules& rules_;
    Duration grace_;
    const History& history_;
    /// By ring of the history.
    std::vector<Life> lives_;
};

}  // namespace hantei
