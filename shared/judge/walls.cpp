#include "shared/judge/walls.hpp"

#include "shared/world/insert_sorted.hpp"

namespace hantei {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

}  // namespace

void WallPieces::add(const HitTarget& target, const Crossing& crossing, const Passage& passage,
                     std::span<const Crossing> capsules) {
    // A thick pellet touches a surface this long before its centre line enters it.
    const double lead_m = passage.start - crossing.distance_m, end_m = passage.start + passage.thickness;
    Crossing entry = crossing;
    Passage rest = passage;
    bool is_remainder = false;
    for (const Crossing& capsule : capsules) {
        const double cut_m = capsule.distance_m + lead_m;
        if (capsule.distance_m < entry.distance_m || cut_m >= end_m) continue;
        add_piece(target, entry, {rest.start, std::max(cut_m - rest.start, 0.0), cut_m}, is_remainder);
        entry.distance_m = std::nextafter(capsule.distance_m, infinity);
        rest = {cut_m, end_m - cut_m, passage.release};
        is_remainder = true;
    }
    add_piece(target, entry, rest, is_remainder);
}

void WallPieces::add_piece(const HitTarget& target, const Crossing& crossing, const Passage& passage,
                           bool is_remainder) {
    if (crossing.distance_m > horizon_m_) return;
    const bool stops =
        !rules_.pierces_obstacle(0, rules_.pierce_cost_m(crossing.material, passage.thickness));
    const double resistance = stops ? infinity : rules_.pierce_cost_m(crossing.material, 1);
    insert_sorted(pieces_, {target, crossing, passage, resistance, is_remainder}, [](const Piece& piece) {
        return std::tuple(piece.crossing.distance_m, piece.target.entity, piece.crossing.part);
    });
    if (stops) horizon_m_ = crossing.distance_m;
}

double WallPieces::release_m(double from_m) const {
    for (const Piece& piece : pieces_) {
        if (piece.crossing.distance_m <= from_m + max_joint_m)
            from_m = std::max(from_m, piece.passage.release);
    }
    return from_m;
}

void WallPieces::drop_beyond(double release_m) {
    while (!pieces_.empty() && pieces_.back().crossing.distance_m > release_m + max_joint_m) {
        pieces_.pop_back();
    }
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
    using Role = Obstacle::Role;
    Obstacles walls;
    // The present wall began at `front`, which is `walls[first]`, and the pellet touches it until
    // `release_m`.
    const Piece* front = nullptr;
    std::size_t first = 0, passed = 0;
    double release_m = 0, spent_before_m = 0;
    for (const Piece& piece : pieces_) {
        const double entry_m = piece.crossing.distance_m;
        if (front == nullptr || std::min(entry_m, piece.passage.start) > release_m + max_joint_m) {
            if (front != nullptr) {
                spent_before_m += walls[first].cost_m;
                ++passed;
            }
            front = &piece;
            first = walls.size();
            walls.push_back({piece.target, piece.crossing, 0});
        }
        release_m = std::max(release_m, piece.passage.release);

        const bool is_solid = piece.resistance == infinity || (pieces_.full() && &piece == &pieces_.back());
        const double cost_m = is_solid ? infinity : cost_of({front, &piece + 1});
        if (rules_.pierces_obstacle(passed, spent_before_m + cost_m)) {
            walls[first].cost_m = cost_m;
            const bool is_new_part =
                &piece != front && piece.crossing.part != no_index && !piece.is_remainder;
            if (is_new_part && walls.size() - passed <= max_joined)
                walls.push_back({piece.target, piece.crossing, 0, Role::joined});
            continue;
        }
        const double front_m = front->crossing.distance_m;
        const bool is_alike = piece.target.entity == front->target.entity &&
                              piece.crossing.part == front->crossing.part &&
                              piece.crossing.material == front->crossing.material;
        if (is_alike && first + 1 == walls.size() && !has_capsule(front_m, entry_m)) {
            walls.back().cost_m = infinity;
        } else {
            if (entry_m == front_m) walls.truncate(first);
            walls.push_back(
                {piece.target, piece.crossing, infinity, piece.is_remainder ? Role::remainder : Role::front});
        }
        break;
    }
    return walls;
}

}  // namespace hantei
