#include "shared/relevance/sight.hpp"

namespace hantei {
namespace {

constexpr Vec3 up{0, 1, 0};
/// The ends of a slice keep this far from floors, ceilings and walls.
constexpr double clearance_m = 0.03;
/// The sweeps of one shaft give up once their slices have had this many segments in all.
constexpr std::size_t max_segments = 600;
/// How many of the walls between the two are swept.
constexpr int max_walls = 3;
/// How far past a corner the next slice lies, as a fraction of its leg of the sweep.
constexpr double past_corner = 0.004;
/// From this sine of a line's slope, the whole of a horizontal reach counts toward seeing over an edge.
constexpr double steep_sine = 0.25;

/// About its centre.
double radius_of(const Reach& reach) {
    return reach.radius_m + length({reach.drift.x, 0, reach.drift.z});
}

/// The lines that a sweep passes through, from over the top of both reaches to under them.
using SweepLines = std::array<SightLine, 4>;

SweepLines sweep_lines(const Occluders& occluders, const Vec3& forward, const Reach& eye,
                       const Reach& target) {
    // On a line that slopes down, a step forward raises the line as a jump would: that is how one sees over a
    // ledge.
    const Vec3 offset = target.centre - eye.centre;
    const double downhill = std::clamp(-offset.y / (steep_sine * length(offset)), -1.0, 1.0);
    const auto extreme = [&](const Reach& reach, double sign) {
        const Vec3 end = moved(occluders, reach.centre, up * sign,
                               reach.half_height_m + reach.climb_m + sign * reach.drift.y);
        return moved(occluders, end, forward * std::copysign(1.0, sign * downhill),
                     radius_of(reach) * downhill * downhill);
    };
    const Vec3 head = moved(occluders, target.centre, up, target.half_height_m), feet = extreme(target, -1);
    return {{{extreme(eye, 1), extreme(target, 1)},
             {eye.centre, head},
             {eye.centre, feet},
             {extreme(eye, -1), feet}}};
}

/// Sweeps the slice along the lines, for as long as it has a barrier at its wall.
Cover sweep(const Occluders& occluders, MovableBoxes boxes, const SweepLines& lines, Slice slice,
            std::size_t& budget) {
    Cover cover = Cover::level;
    for (std::size_t leg = 1; leg < lines.size(); ++leg) {
        const SightLine &from = lines[leg - 1], &to = slice.swept_to = lines[leg];
        for (double fraction = 0; fraction < 1;) {
            slice.line = {lerp(from.eye, to.eye, fraction), lerp(from.target, to.target, fraction)};
            const auto barrier = occluders.find_barrier(slice, boxes, budget);
            if (!barrier) return Cover::none;
            if (barrier->is_movable) cover = Cover::movable;
            fraction += (1 - fraction) * barrier->lasts + past_corner;
        }
    }
    return cover;
}

}  // namespace

Vec3 moved(const Occluders& occluders, const Vec3& from, const Vec3& direction, double distance_m) {
    if (distance_m <= clearance_m) return from;
    const auto hit = occluders.cast({from, direction, distance_m + clearance_m});
    return from + direction * (hit ? std::max(hit->distance - clearance_m, 0.0) : distance_m);
}

Cover find_cover(const Occluders& occluders, MovableBoxes boxes, const Reach& eye, const Reach& target,
                 CoverSearch search) {
    const Seal seal = occluders.find_seal(Shaft(eye, target), {eye.centre, target.centre});
    if (seal == Seal::sealed) return Cover::patch;
    if (seal == Seal::sealed_short) return Cover::short_patch;
    if (search == CoverSearch::patches_only) return Cover::none;
    const double distance_m = length(target.centre - eye.centre);
    if ((seal == Seal::open && boxes.empty()) || distance_m < clearance_m) return Cover::none;

    const Vec3 forward = level_direction(target.centre - eye.centre), side = cross(up, forward);
    Ray ray{eye.centre, (target.centre - eye.centre) / distance_m, distance_m};
    std::optional<SweepLines> lines;
    std::size_t budget = max_segments;
    for (int wall = 0; wall < max_walls && ray.length > 0 && budget > 0; ++wall) {
        const auto hit = occluders.cast(ray, boxes);
        if (!hit) break;
        if (!lines) lines = sweep_lines(occluders, forward, eye, target);
        const Cover cover =
            sweep(occluders, boxes, *lines,
                  {{}, side, radius_of(eye), radius_of(target), {}, {hit->point, hit->normal}}, budget);
        if (cover != Cover::none) return cover;
        const double past_m = hit->distance + wall_depth_m / std::max(-dot(hit->normal, ray.direction), 0.25);
        ray = {ray.at(past_m), ray.direction, ray.length - past_m};
    }
    return Cover::none;
}

}  // namespace hantei
