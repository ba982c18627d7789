#pragma once

#include <vector>

#include "shared/game/game.hpp"

namespace hantei {

/// The health of every body, prop and part that has been hit or healed. Any other has its full health.
class HealthTable {
public:
    /// One pool of health.
    struct Health {
        double left = 0;
        /// The damage taken since it was last set, which bounds the rounding error in `left`.
        double taken = 0;

        /// Returns how much it lost.
        float take(float damage);
        /// Heals up to `full`, and returns how much it lost, which is not above zero. What has none left
        /// stays so.
        float heal(float damage, double full);
    };

    struct Life {
        EntityId entity = EntityId::none;
        std::uint16_t number = 0;
        Health health;
        std::optional<MatchTime> death;
        /// A tick has closed without the body. If the id is posed again, it is another body.
        bool has_left = false;
        /// Nothing unless it is a prop.
        std::optional<PropId> prop = std::nullopt;
    };

    /// It belongs to the entity's `Life`.
    struct PartHealth {
        EntityId entity;
        std::uint8_t rig, part;
        Health health;
    };

    /// Both must outlive it. It takes no memory unless the game has the damage layer.
    HealthTable(const Game& game, const History& history);

    /// The life of the entity's newest sample, which is added if need be. Null once it has left the history.
    [[nodiscard]] Life* present_life(EntityId entity);
    /// The part must have health, and the entity a life in the table.
    [[nodiscard]] Health& part(EntityId entity, std::uint8_t rig, std::uint8_t part);
    /// Null unless the entity's life in the table has this number, and is this prop or is none.
    [[nodiscard]] const Life* find(EntityId entity, std::uint16_t life, std::optional<PropId> prop) const;
    /// Those of the entity's life in the table.
    [[nodiscard]] std::span<const PartHealth> parts_of(EntityId entity) const;
    /// The prop that the entity is, or was last, as of the newest closed tick.
    [[nodiscard]] std::optional<PropId> prop_id(EntityId entity) const;

    /// It visits no prop, so damaged props cost nothing in a tick.
    void on_tick_closed(Tick tick);
    void clear();

    /// Each in rising order of entity.
    [[nodiscard]] std::span<const Life> bodies() const { return bodies_; }
    [[nodiscard]] std::span<const Life> props() const { return props_; }
    [[nodiscard]] std::span<const PartHealth> parts() const { return parts_; }

private:
    template <typename Test>
    void forget_if(std::vector<Life>& lives, const Test& test);
    void forget_parts(EntityId entity);

    const Game& game_;
    const History& history_;
    std::vector<Life> bodies_, props_;
    /// Sorted by entity, rig and part.
    std::vector<PartHealth> parts_;
};

/// The health of a new life with this rig.
[[nodiscard]] inline double full_health(const Rig& rig, const Rules& rules) {
    return rig.health.value_or(rules.damage.health);
}

}  // namespace hantei
