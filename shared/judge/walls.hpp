#pragma once

#include "shared/geometry/passage.hpp"
#include "shared/judge/resolver.hpp"

namespace hantei {

/// How many parts of bodies a pellet reports inside the walls that it pierces, besides each wall's front.
inline constexpr std::size_t max_joined = 8;

/// Pieces with no more air than this between them are one wall.
inline constexpr double max_joint_m = 0.005;

/// Every wall that a pellet can pierce, and what stops it.
using Obstacles = FixedVector<Obstacle, max_pierced + 1 + max_joined>;

/// The pieces of wall on one pellet's path, from the level and from the boxes and the armour of bodies. It
/// joins them into walls, whose thickness is that of the union of their pieces. The result does not depend on
/// the order of the bodies.
class WallPieces {
public:
    explicit WallPieces(const HitRules& rules) : rules_(rules) {}

    /// `capsules` are the crossings of the same body's soft capsules, nearest first. To reach one that lies
    /// inside the piece, the pellet has to pierce only what is in front of it.
    void add(const HitTarget& target, const Crossing& crossing, const Passage& passage,
             std::span<const Crossing> capsules = {});

    [[nodiscard]] bool empty() const { return pieces_.empty(); }
    /// No piece further than this, in metres, can matter.
    [[nodiscard]] double horizon_m() const { return horizon_m_; }

    /// Where the pellet is clear of every piece that it has touched by `from_m`, and of those that adjoin
    /// them.
    [[nodiscard]] double release_m(double from_m) const;
    /// Forgets the pieces beyond such a place.
    void drop_beyond(double release_m);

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
        bool is_remainder;
    };

    void add_piece(const HitTarget& target, const Crossing& crossing, const Passage& passage,
                   bool is_remainder);
    /// The cost of the union of the pieces: each stretch of it at the highest resistance there.
    [[nodiscard]] static double cost_of(std::span<const Piece> wall);

    const HitRules& rules_;
    double horizon_m_ = std::numeric_limits<double>::infinity();
    /// The nearest pieces, by distance, entity and part. If it is full, the last stops the pellet.
    FixedVector<Piece, 64> pieces_;
};

}  // namespace hantei
