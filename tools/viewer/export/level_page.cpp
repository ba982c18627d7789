#include "tools/viewer/export/level_page.hpp"

#include "tools/assets/level_bounds.hpp"

namespace hantei::viewer {
namespace {

/// The level is searched on a grid that has this many columns to each side of its middle.
constexpr int half_grid = 12;
constexpr int max_storeys = 32;
/// The least upward part of a floor's normal.
constexpr double floor_slope = 0.7;

/// The lowest point below `top` on which an upright capsule of this height touches nothing.
std::optional<Vec3> lowest_floor(const Level& level, Vec3 top, double depth_m, double height_m) {
    const Vec3 up{0, 1, 0};
    const double radius_m = height_m / 5;
    std::optional<Vec3> lowest;
    for (int storey = 0; storey < max_storeys; ++storey) {
        const auto hit = level.cast(Ray{top, -up, depth_m});
        if (!hit) break;
        const Vec3 point = top - up * hit->distance;
        // A ray also meets the back of a ceiling or of a block's underside, which is no floor.
        bool faces_up = hit->normal.y > floor_slope;
        if (hit->primitive >= level.shapes().first_triangle()) {
            const auto [a, b, c] = level.shapes().triangle(hit->primitive);
            faces_up = faces_up && cross(b - a, c - a).y > 0;
        }
        const Capsule body{point + up * (1.5 * radius_m), point + up * (height_m - radius_m), radius_m};
        if (faces_up && !level.nearest(body, 0)) lowest = point;
        top = point - up * (height_m / 4);
    }
    return lowest;
}

}  // namespace

Vec3 standing_place(const Level& level, double height_m) {
    const AlignedBox box = level_bounds(level.shapes()).value_or(AlignedBox{Vec3(0), Vec3(0)});
    const Vec3 middle = (box.min + box.max) / 2.0, size = box.max - box.min;
    std::optional<Vec3> best;
    // Height counts for much, so that a roof in the middle loses to a floor beside it.
    const auto cost = [&](const Vec3& at) { return length((at - middle) * Vec3(1, 0, 1)) + 5 * at.y; };
    for (int row = -half_grid; row <= half_grid; ++row) {
        for (int column = -half_grid; column <= half_grid; ++column) {
            const Vec3 top = middle + size * Vec3(column, half_grid + 1, row) / (2.0 * (half_grid + 1)) +
                             Vec3(0, height_m, 0);
            const auto floor = lowest_floor(level, top, 2 * max_level_coordinate_m, height_m);
            if (floor && (!best || cost(*floor) < cost(*best))) best = floor;
        }
    }
    return best.value_or(Vec3(middle.x, box.min.y, middle.z));
}

}  // namespace hantei::viewer
