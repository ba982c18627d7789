#pragma once

#include "shared/geometry/passage.hpp"
#include "shared/judge/resolver.hpp"

namespace hantei {

/// A wall on a pellet's path, or the piece of one that stops it.
struct Obstacle {
    HitTarget target;
    Crossing crossing;
    /// How much of `pierce_walls_m` it uses up. Infinite for the one that stops the pellet.
    double cost_m;
};

/// Every wall that a pellet can pierce, and what stops it.
using Obstacles = FixedVector<Obstacle, max_pierced + 1>;

/// The pieces of wall on one pellet's path, from the level and from the boxes of bodies. It joins them into
/// walls, whose thickness is that of the union of their pieces. The result does not depend on the order of
/// the bodies.
class WallPieces {
public:
    explicit WallPieces(const HitRules& rules) : rules_(rules) {}

    void add(const HitTarget& target, const Crossing& crossing, const Passage& passage);

    [[nodiscard]] bool empty() const { return pieces_.empty(); }
    /// No piece further than this, in metres, can matter.
    [[nodiscard]] double horizon_m() const { return horizon_m_; }

    /// The walls in path order, as far as the pellet gets. `has_capsule(from_m, to_m)` says whether it enters
    /// a capsule at or after the first distance and before the second.
    [[nodiscard]] Obstacles join(FunctionRef<bool(double, double)> has_capsule) const;

private:
    struct Piece {
        HitTarget target;
        Crossing crossing;
        Passage passage;
        /// The cost of a metre of it. Infinite if it stops the pellet whatever else is on the path.
        double resistance;
    };

    /// The cost of the union of the pieces: each stretch of it at the highest resistance there.
    [[nodiscard]] static double cost_of(std::span<const Piece> wall);

    const HitRules& rules_;
    double horizon_m_ = std::numeric_limits<double>::infinity();
    /// The nearest pieces, by distance and entity. If it is full, the last stops the pellet.
    FixedVector<Piece, 64> pieces_;
};

}  // namespace hantei
