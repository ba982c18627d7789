#pragma once

#include "base/core/function_ref.hpp"
#include "shared/game/game.hpp"
#include "shared/history/history.hpp"
#include "shared/judge/attack.hpp"

// Scene queries (casts and overlaps) against the rewound bodies and the level. No weapon, team or state flag
// matters.

namespace hantei {

struct QueryFilter {
    /// Only capsules on these layers are tested, armour included.
    LayerMask layers = ~LayerMask{0};
    /// Whether the level and the boxes of bodies are tested.
    bool walls = true;
    EntityId ignore = EntityId::none;
};

struct QueryHit {
    /// The body that was hit, or `none` for the level.
    EntityId entity = EntityId::none;
    std::uint8_t part = no_index;
    std::uint8_t material = no_index;
    /// For a cast, how far it went. For an overlap, the depth.
    double distance_m = 0;
    /// The point on the surface that was hit, and its outward normal.
    Vec3 point{0}, normal{0};
};

/// The first thing that a capsule meets as it moves. A ray is a capsule with no size.
[[nodiscard]] std::optional<QueryHit> cast(const Capsule& capsule, const Vec3& direction, double length_m,
                                           const QueryFilter& filter, const View& view, const Game& game,
                                           const History& history);

/// Visits the deepest overlap of `capsules` with each body, in rising order of entity, and then with each
/// piece of the level.
void overlap(std::span<const Capsule> capsules, const QueryFilter& filter, const View& view, const Game& game,
             const History& history, FunctionRef<void(const QueryHit&)> visit);

}  // namespace hantei
