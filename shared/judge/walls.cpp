#include "shared/judge/walls.hpp"

#include "shared/world/insert_sorted.hpp"

namespace hantei {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Pieces with no more air than this between them are one wall.
constexpr double max_joint_m = 0.005;

}  // namespace

void WallPieces::add(const HitTarget& target, const Crossing& crossing, const Passage& passage) {
    if (crossing.distance_m > horizon_m_) return;
    const bool stops =
        !rules_.pierces_obstacle(0, rules_.pierce_cost_m(crossing.material, passage.thickness));
    insert_sorted(
        pieces_, {target, crossing, passage, stops ? infinity : rules_.pierce_cost_m(crossing.material, 1)},
        [](const Piece& piece) { return std::pair(piece.crossing.distance_m, piece.target.entity); });
    if (stops) horizon_m_ = crossing.distance_m;
}

double WallPieces::cost_of(std::span<const Piece> wall) {
    // A sweep along the ray, from each end of a piece to the next.
    double cost_m = 0;
    for (double from_m = 0;;) {
        double to_m = infinity, resistance = 0;
        for (const Piece& piece : wall) {
            const double start_m = piece.passage.start, end_m = start_m + piece.passage.thickness;
            if (end_m <= from_m) continue;
            to_m = std::min(to_m, start_m > from_m ? start_m : end_m);
            if (start_m <= from_m) resistance = std::max(resistance, piece.resistance);
        }
        if (to_m == infinity) return cost_m;
        cost_m += (to_m - from_m) * resistance;
        from_m = to_m;
    }
}

Obstacles WallPieces::join(FunctionRef<bool(double, double)> has_capsule) const {
    Obstacles walls;
    // The present wall began at `front`, and the pellet touches it until `release_m`.
    const Piece* front = nullptr;
    double release_m = 0, spent_before_m = 0;
    for (const Piece& piece : pieces_) {
        const double entry_m = piece.crossing.distance_m;
        if (front == nullptr || std::min(entry_m, piece.passage.start) > release_m + max_joint_m) {
            if (front != nullptr) spent_before_m += walls.back().cost_m;
            front = &piece;
            walls.push_back({piece.target, piece.crossing, 0});
        }
        release_m = std::max(release_m, piece.passage.release);

        const bool is_solid = piece.resistance == infinity || (pieces_.full() && &piece == &pieces_.back());
        const double cost_m = is_solid ? infinity : cost_of({front, &piece + 1});
        if (rules_.pierces_obstacle(walls.size() - 1, spent_before_m + cost_m)) {
            walls.back().cost_m = cost_m;
            continue;
        }
        const double front_m = front->crossing.distance_m;
        const bool is_alike = piece.target.entity == front->target.entity &&
                              piece.crossing.material == front->crossing.material;
        if (is_alike && !has_capsule(front_m, entry_m)) {
            walls.back().cost_m = infinity;
        } else {
            if (entry_m == front_m) walls.pop_back();
            walls.push_back({piece.target, piece.crossing, infinity});
        }
        break;
    }
    return walls;
}

}  // namespace hantei
