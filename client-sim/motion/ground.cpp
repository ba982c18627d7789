#include "client-sim/motion/ground.hpp"

#include <algorithm>

#include "client-sim/motion/stance.hpp"

namespace hantei::sim {
namespace {

constexpr double step_m = 0.5;
/// The least upward share of a floor's normal.
constexpr double min_flatness = 0.65;
constexpr double open_field_m = 20;
/// A spawn point has floor this far all round, which the top of a wall has not.
constexpr double elbow_room_m = 2;
constexpr std::size_t wanted_spawns = 256, max_spawn_tries = 20'000;

bool is_over(const AlignedBox& box, const Vec3& place, double margin_m) {
    return place.x >= box.min.x - margin_m && place.x <= box.max.x + margin_m &&
           place.z >= box.min.z - margin_m && place.z <= box.max.z + margin_m;
}

bool faces_up(const Triangle& face) {
    return glm::cross(face.b - face.a, face.c - face.a).y > 0;
}

AlignedBox bounds_of(const LevelShapes& shapes) {
    AlignedBox all{{-open_field_m, 0, -open_field_m}, {open_field_m, 0, open_field_m}};
    for (PrimitiveId id = shapes.first_box(); id < shapes.primitive_count(); ++id) {
        const AlignedBox one = shapes.bounds(id);
        // Only a plane gives a floor beyond the shapes.
        if (id == shapes.first_box() && shapes.planes.empty()) all = one;
        all = {glm::min(all.min, one.min), glm::max(all.max, one.max)};
    }
    for (const LevelPlane& plane : shapes.planes) {
        all.min.y = std::min(all.min.y, plane.plane.point.y);
        all.max.y = std::max(all.max.y, plane.plane.point.y);
    }
    return all;
}

}  // namespace

Ground::Ground(const Level& level, std::optional<AlignedBox> keep_out, double body_height_m)
    : level_(level), keep_out_(keep_out), bounds_(bounds_of(level.shapes())) {
    if (!level.shapes().triangles.empty()) {
        spawns_ = nav_grid_.emplace(*this, bounds_, body_height_m).open_places();
        if (has_room()) return;
        nav_grid_.reset();
    }
    find_spawns(body_height_m);
    if (has_room()) return;
    has_own_floor_ = false;
    bounds_ = bounds_of({});
    find_spawns(body_height_m);
}

void Ground::find_spawns(double body_height_m) {
    Dice dice(0);
    for (std::size_t tries = 0; tries < max_spawn_tries && spawns_.size() < wanted_spawns; ++tries) {
        Vec3 place{dice.between(bounds_.min.x, bounds_.max.x), dice.between(bounds_.min.y, bounds_.max.y) + 1,
                   dice.between(bounds_.min.z, bounds_.max.z)};
        const auto floor = floor_below(place, place.y - bounds_.min.y + 1);
        if (!floor) continue;
        place.y = *floor;
        const auto is_open = [&](double x, double z) {
            return floor_near(place + Vec3(x, 0, z) * elbow_room_m, body_height_m).has_value();
        };
        if (is_open(0, 0) && is_open(1, 0) && is_open(-1, 0) && is_open(0, 1) && is_open(0, -1)) {
            spawns_.push_back(place);
        }
    }
}

std::optional<double> Ground::floor_below(const Vec3& point, double depth_m) const {
    if (!has_own_floor_) return 0.0;
    const auto floor = level_.cast(Ray{point, -up, depth_m});
    if (!floor || floor->distance == 0 || floor->normal.y < min_flatness) return std::nullopt;
    return floor->point.y;
}

std::optional<double> Ground::floor_near(const Vec3& place, double headroom_m, double radius_m) const {
    if (!is_over(bounds_, place, 0) || (keep_out_ && is_over(*keep_out_, place, clearance_m)))
        return std::nullopt;
    const auto floor = floor_below(place + up * step_m, 2 * step_m);
    if (!floor) return std::nullopt;
    const double low = step_m + radius_m, high = std::max(low, headroom_m - radius_m / 2);
    const Capsule body{{place.x, *floor + low, place.z}, {place.x, *floor + high, place.z}, radius_m};
    if (level_.nearest(body, 0)) return std::nullopt;
    return floor;
}

std::vector<Vec3> Ground::floors_at(const Vec3& place, double headroom_m) const {
    std::vector<Vec3> floors;
    Vec3 from{place.x, bounds_.max.y + 1, place.z};
    while (from.y > bounds_.min.y - 1) {
        const auto hit = level_.cast(Ray{from, -up, from.y - bounds_.min.y + 1});
        if (!hit) break;
        from.y -= hit->distance;
        // The top of a ceiling is the back of a face.
        const bool is_back = hit->primitive >= level_.shapes().first_triangle() &&
                             !faces_up(level_.shapes().triangle(hit->primitive));
        if (!is_back && hit->distance > 0 && floor_near(from, headroom_m)) floors.push_back(from);
        from.y -= step_m;
    }
    return floors;
}

std::optional<Vec3> Ground::from_wall(const Vec3& point, double within_m) const {
    const auto wall = level_.nearest({point, point, 0}, within_m);
    if (!wall || wall->distance <= 0 || std::abs(wall->normal.y) > min_flatness) return std::nullopt;
    return (point - wall->point) * Vec3(1, 0, 1);
}

std::optional<double> Ground::distance_to_wall(const Vec3& point, const Vec3& direction,
                                               double within_m) const {
    const auto wall = level_.cast(Ray{point, direction, within_m});
    return wall ? std::optional(wall->distance) : std::nullopt;
}

}  // namespace hantei::sim
