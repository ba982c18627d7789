#pragma once

#include <vector>

#include "shared/game/game.hpp"
#include "shared/judge/ruling.hpp"

namespace hantei {

/// How many of each weapon's hazards each body is in, for the weapon's `max_stacks`. A body that was in that
/// many takes no new one for a pulse after one lets it go. Otherwise every waiting hazard would enter in
/// turn.
class HazardStacks {
public:
    /// The game must outlive it.
    explicit HazardStacks(const Game& game);

    [[nodiscard]] bool is_saturated(WeaponIndex weapon, EntityId entity, MatchTime now) const;
    /// Counts the entries and the exits in one ruling of an attack with this weapon.
    void count(WeaponIndex weapon, const Contacts& contacts, MatchTime now);
    /// For when no hazard is left.
    void clear() { stacks_.clear(); }

private:
    using Key = std::pair<WeaponIndex, EntityId>;
    struct Stack {
        Key key;
        std::uint32_t hazards;
        MatchTime closed_until;
    };

    /// Zero for a weapon that has no limit.
    [[nodiscard]] std::uint32_t limit_of(WeaponIndex weapon) const;

    const Game& game_;
    /// Sorted by key.
    std::vector<Stack> stacks_;
};

}  // namespace hantei
