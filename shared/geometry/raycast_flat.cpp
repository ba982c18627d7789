#include <algorithm>
#include <limits>

#include "shared/geometry/raycast.hpp"

namespace hantei {
namespace {

/// The slab test's result: the part of a ray's line that is inside a box, and the axis of the face that it
/// enters by.
struct SlabInterval {
    double entry = -std::numeric_limits<double>::infinity();
    double exit = std::numeric_limits<double>::infinity();
    int entry_axis = 0;
};

std::optional<SlabInterval> slab_interval(const Ray& ray, const AlignedBox& box) {
    SlabInterval inside;
    for (int axis = 0; axis < 3; ++axis) {
        const double to_min = box.min[axis] - ray.origin[axis];
        const double to_max = box.max[axis] - ray.origin[axis];
        const double speed = ray.direction[axis];
        if (speed == 0) {
            if (to_min > 0 || to_max < 0) return std::nullopt;
            continue;
        }
        const double entry = (speed > 0 ? to_min : to_max) / speed;
        if (entry > inside.entry) {
            inside.entry = entry;
            inside.entry_axis = axis;
        }
        inside.exit = std::min(inside.exit, (speed > 0 ? to_max : to_min) / speed);
    }
    if (inside.entry > inside.exit || inside.exit < 0) return std::nullopt;
    return inside;
}

Ray in_frame_of(const OrientedBox& box, const Ray& ray) {
    return {box.axes.to_local(ray.origin - box.centre), box.axes.to_local(ray.direction), ray.length};
}

}  // namespace

std::optional<RayHit> raycast(const Ray& ray, const Plane& plane) {
    const double height = dot(ray.origin - plane.point, plane.normal);
    if (height <= 0) return hit_at_origin(ray);
    const double descent = -dot(ray.direction, plane.normal);
    if (descent <= 0) return std::nullopt;
    const double distance = height / descent;
    if (distance > ray.length || !std::isfinite(distance)) return std::nullopt;
    return RayHit{distance, ray.at(distance), plane.normal};
}

std::optional<RayHit> raycast(const Ray& ray, const AlignedBox& box) {
    const auto inside = slab_interval(ray, box);
    if (!inside || inside->entry > ray.length) return std::nullopt;
    if (inside->entry <= 0) return hit_at_origin(ray);
    Vec3 normal{0, 0, 0};
    normal[inside->entry_axis] = ray.direction[inside->entry_axis] > 0 ? -1 : 1;
    return RayHit{inside->entry, ray.at(inside->entry), normal};
}

std::optional<RayHit> raycast(const Ray& ray, const OrientedBox& box) {
    const auto local = raycast(in_frame_of(box, ray), AlignedBox{-box.half_size, box.half_size});
    if (!local) return std::nullopt;
    if (local->distance == 0) return hit_at_origin(ray);
    return RayHit{local->distance, ray.at(local->distance), box.axes.to_world(local->normal)};
}

std::optional<double> exit_distance(const Ray& ray, const OrientedBox& box) {
    const auto inside = slab_interval(in_frame_of(box, ray), {-box.half_size, box.half_size});
    if (!inside) return std::nullopt;
    return inside->exit;
}

}  // namespace hantei
