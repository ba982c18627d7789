#pragma once

#include <vector>

#include "shared/match/attacker_path.hpp"
#include "shared/match/input.hpp"
#include "shared/match/verdict.hpp"

namespace hantei {

/// Health and death. If the game's rules enable damage it keeps each life's health, and otherwise it only
/// reads the host's `dead` flags.
class DamageLayer {
public:
    struct Life {
        EntityId entity = EntityId::none;
        std::uint16_t number = 0;
        double health = 0;
        std::optional<MatchTime> death;
        /// The damage taken since the health was last set, which bounds the rounding error in `health`.
        double taken = 0;
        /// A tick has closed without the body. If the id is posed again, it is another body.
        bool has_left = false;
    };

    /// Both must outlive it.
    DamageLayer(const DamageRules& rules, TickRate rate, const History& history);

    /// Takes a contact's damage from the life that it hit. A life that has ended takes none. `used` is the
    /// time that the contact's verdict was judged at.
    [[nodiscard]] RuledContact deal(const Contact& contact, MatchTime used, MatchTime now);
    /// Health above zero revives a life that has ended.
    void set_health(const SetHealth& change, MatchTime now);
    void on_tick_closed(Tick tick);
    void clear();

    /// When the damage layer ended this life, if it has.
    [[nodiscard]] std::optional<MatchTime> death_of(EntityId entity, std::uint16_t life) const;
    /// Applies the trade rule to one life of an attacker.
    [[nodiscard]] RuleCheck check_alive(const LifeSpan& life, MatchTime fire, MatchTime arrival) const;

    /// Every life whose health is being kept.
    [[nodiscard]] const std::vector<Life>& lives() const { return lives_; }
    /// Leaves out those whose entities are not in the history.
    void restore(std::span<const Life> lives);

private:
    /// The life of the entity's newest sample, or null once it has left the history.
    Life* present_life(EntityId entity);
    [[nodiscard]] bool has_been_reused(EntityId entity, Tick since) const;

    const DamageRules& rules_;
    TickRate rate_;
    Duration grace_;
    const History& history_;
    /// Of the bodies that have been hit or healed, in rising order of entity.
    std::vector<Life> lives_;
    /// The changes that wait for the next tick to close.
    std::vector<SetHealth> next_tick_;
};

}  // namespace hantei
