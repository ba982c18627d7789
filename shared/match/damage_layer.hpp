#pragma once

#include <vector>

#include "shared/game/game.hpp"
#include "shared/match/rejection.hpp"
#include "shared/match/verdict.hpp"

namespace hantei {

/// Health and death. If the game's rules enable damage it keeps each life's health, and otherwise it only
/// reads the host's `dead` flags.
class DamageLayer {
public:
    struct Life {
        EntityId entity = EntityId::none;
        std::uint16_t number = 0;
        float health = 0;
        std::optional<MatchTime> death;
    };

    /// Both must outlive it.
    DamageLayer(const DamageRules& rules, TickRate rate, const History& history);

    /// Takes a contact's damage from the life that it hit. A life that has ended takes none.
    [[nodiscard]] RuledContact deal(const Contact& contact, MatchTime now);
    /// Sets the health of the entity's present life, unless that has ended.
    void set_health(EntityId entity, float health, MatchTime now);
    /// When the damage layer ended this life, if it has.
    [[nodiscard]] std::optional<MatchTime> death_of(EntityId entity, std::uint16_t life) const;
    /// Applies the trade rule. `attacker` is its sample at the fire time.
    [[nodiscard]] RuleCheck check_alive(const PoseHead& attacker, MatchTime fire, MatchTime arrival) const;
    /// Forgets bodies that have left the history. Call it only once a tick has closed: after a gap in the
    /// ticks, a body is missing from the history until its next pose is stored.
    void forget_leavers();
    void clear() { lives_.clear(); }

    /// Every life whose health is being kept.
    [[nodiscard]] const std::vector<Life>& lives() const { return lives_; }
    /// Leaves out those whose entities are not in the history.
    void restore(std::span<const Life> lives);

private:
    /// The life of the entity's newest sample, or null once it has left the history.
    Life* present_life(EntityId entity);

    const DamageRules& rules_;
    TickRate rate_;
    Duration grace_;
    const History& history_;
    /// Of the bodies that have been hit or healed, in rising order of entity.
    std::vector<Life> lives_;
};

}  // namespace hantei
