#include <algorithm>
#include <array>

#include "shared/geometry/direction.hpp"
#include "shared/geometry/raycast.hpp"
#include "shared/geometry/sheared_ray.hpp"

namespace hantei {
namespace {

/// The exact rounding error of a * b, by Dekker's two-product. Not every CPU has a fused multiply-add.
double product_error(double a, double b) {
    const auto high_half = [](double value) {
        const double scaled = value * (0x1p27 + 1);
        return scaled - (scaled - value);
    };
    const double a_high = high_half(a), a_low = a - a_high;
    const double b_high = high_half(b), b_low = b - b_high;
    return a_high * b_high - a * b + a_high * b_low + a_low * b_high + a_low * b_low;
}

/// Twice the signed area between the z axis and an edge. Swapping the ends negates it exactly.
inline double edge_weight(const Vec3& from, const Vec3& to) {
    const double left = from.x * to.y;
    const double right = from.y * to.x;
    const double area = left - right;
    if (std::abs(area) > 1e-6 * std::abs(left + right)) return area;
    return area + (product_error(from.x, to.y) - product_error(from.y, to.x));
}

int longest_axis(const Vec3& v) {
    const double x = std::abs(v.x), y = std::abs(v.y), z = std::abs(v.z);
    return std::max(int{y > x}, 2 * int{z > std::max(x, y)});
}

/// Indexing an array needs no branch, unlike indexing a GLM vector.
std::array<double, 3> components(const Vec3& v) {
    return {v.x, v.y, v.z};
}

}  // namespace

ShearedRay::ShearedRay(const Ray& ray) : origin(ray.origin), z(longest_axis(ray.direction)) {
    const auto direction = components(ray.direction);
    x = (z + 1) % 3;
    y = (z + 2) % 3;
    travel = 1 / direction[z];
    slope_x = direction[x] * travel;
    slope_y = direction[y] * travel;
}

std::optional<double> ShearedRay::distance_to(const Triangle& triangle) const {
    const auto shear = [this](const Vec3& vertex) {
        const auto v = components(vertex - origin);
        return Vec3{v[x] - slope_x * v[z], v[y] - slope_y * v[z], v[z]};
    };
    const Vec3 a = shear(triangle.a), b = shear(triangle.b), c = shear(triangle.c);
    const double u = edge_weight(b, c), v = edge_weight(c, a), w = edge_weight(a, b);
    // One branch, which does not depend on the way that the triangle faces.
    if (std::min(-std::min({u, v, w}), std::max({u, v, w})) > 0) return std::nullopt;
    const double total = u + v + w;
    if (total == 0) return std::nullopt;
    const double distance = (u * a.z + v * b.z + w * c.z) / total * travel;
    if (distance >= 0) return distance;
    return std::nullopt;
}

RayHit hit_on(const Triangle& triangle, const Ray& ray, double distance) {
    if (distance == 0) return hit_at_origin(ray);
    const Vec3 normal = common_perpendicular(triangle.b - triangle.a, triangle.c - triangle.a);
    const int away = dot(normal, ray.direction) > 0 ? 1 : 0;
    return {distance, ray.at(distance), normal * static_cast<double>(1 - 2 * away)};
}

std::optional<RayHit> raycast(const Ray& ray, const Triangle& triangle) {
    const auto distance = ShearedRay(ray).distance_to(triangle);
    if (!distance || *distance > ray.length) return std::nullopt;
    return hit_on(triangle, ray, *distance);
}

}  // namespace hantei
