#include "shared/geometry/passage.hpp"

#include <algorithm>
#include <limits>

#include "shared/geometry/cast.hpp"
#include "shared/geometry/chord.hpp"

namespace hantei {
namespace {

/// Casts back from beyond the shape, which is at most `size` across.
template <typename Shape>
double release_from(const Ray& ray, double radius, const Shape& shape, double size, double entry) {
    if (radius == 0) return entry;
    const double beyond = size + 3 * radius;
    const auto last = sphere_cast({ray.at(entry + beyond), -ray.direction, beyond}, radius, shape);
    return last ? entry + beyond - last->distance : entry;
}

}  // namespace

Passage passage_through(const Ray& ray, double radius, const OrientedBox& box, double entry) {
    const double release = release_from(ray, radius, box, 2 * length(box.half_size), entry);
    const Ray line{ray.origin, ray.direction, std::numeric_limits<double>::infinity()};
    const auto in = raycast(line, box);
    const auto out = exit_distance(line, box);
    if (!in || !out) return {entry, 0, release};
    return {in->distance, std::max(*out - in->distance, 0.0), std::max(*out, release)};
}

Passage passage_through(const Ray& ray, double radius, const Capsule& capsule, double entry) {
    const double size = length(capsule.b - capsule.a) + 2 * capsule.radius;
    const double release = release_from(ray, radius, capsule, size, entry);
    const auto in = chord::of_capsule<chord::End::entry>(ray, capsule);
    const auto out = chord::of_capsule<chord::End::exit>(ray, capsule);
    if (!in || !out || out->exit() < 0) return {entry, 0, release};
    const double start = std::max(in->entry(), 0.0);
    return {start, std::max(out->exit() - start, 0.0), std::max(out->exit(), release)};
}

Passage passage_through(const Ray& ray, double radius, const Triangle& triangle, double entry) {
    const double size = length(triangle.b - triangle.a) + length(triangle.c - triangle.a);
    return {entry, 0, release_from(ray, radius, triangle, size, entry)};
}

}  // namespace hantei
