#pragma once

#include <vector>

#include "shared/game/game.hpp"
#include "shared/match/input.hpp"
#include "shared/match/rejection.hpp"

namespace hantei {

/// What the host has set for the weapons of bodies: their narrowed bounds, with the recent past of those, and
/// their ammunition. It takes memory only as the host sets them.
class Loadouts {
public:
    struct Loadout {
        EntityId entity;
        WeaponIndex weapon;
        std::uint32_t rounds = unlimited_ammo;
        ValueBounds bounds{};
    };
    /// Bounds that have been replaced.
    struct Former {
        EntityId entity;
        WeaponIndex weapon;
        MatchTime until;
        ValueBounds bounds;
    };

    /// Both must outlive them.
    Loadouts(const Game& game, const History& history) : game_(game), history_(history) {}

    /// It ignores a change of a cooldown.
    void set(const SetWeapon& command, MatchTime now);
    /// The attack needs a round, and bounds that allowed it at some time from `since` on.
    [[nodiscard]] RuleCheck check(const Attack& attack, MatchTime since) const;
    void spend_round(EntityId entity, WeaponIndex weapon);
    /// For when the ticks start over. What is set now stays, since it may be meant for the first of them.
    void forget_past() { former_.clear(); }

    /// Sorted by entity and weapon.
    [[nodiscard]] const std::vector<Loadout>& all() const { return loadouts_; }
    /// Oldest first.
    [[nodiscard]] const std::vector<Former>& former() const { return former_; }
    /// Both must be in the order above.
    void assign(std::span<const Loadout> loadouts, std::span<const Former> former) {
        loadouts_.assign(loadouts.begin(), loadouts.end());
        former_.assign(former.begin(), former.end());
    }

private:
    void set(EntityId entity, WeaponIndex weapon, const ValueBounds& bounds, MatchTime now);
    void set(EntityId entity, WeaponIndex weapon, const SetAmmo& ammo);
    /// Where the loadout is, or would be.
    [[nodiscard]] std::size_t place_of(EntityId entity, WeaponIndex weapon) const;
    [[nodiscard]] bool is_at(std::size_t place, EntityId entity, WeaponIndex weapon) const;
    [[nodiscard]] Loadout& find_or_add(EntityId entity, WeaponIndex weapon);

    const Game& game_;
    const History& history_;
    std::vector<Loadout> loadouts_;
    std::vector<Former> former_;
};

}  // namespace hantei
