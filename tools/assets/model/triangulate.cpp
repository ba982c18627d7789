#include "tools/assets/model/triangulate.hpp"

#include <algorithm>
#include <numeric>

namespace hantei {

std::vector<std::array<std::uint32_t, 3>> triangulate(std::span<const Vec3> corners) {
    Vec3 normal{0};
    for (std::size_t i = 2; i < corners.size(); ++i) {
        normal += cross(corners[i - 1] - corners[0], corners[i] - corners[0]);
    }
    const auto turn = [&](const Vec3& a, const Vec3& b, const Vec3& c) {
        return dot(cross(b - a, c - a), normal);
    };
    std::vector<std::uint32_t> ring(corners.size());
    std::iota(ring.begin(), ring.end(), 0U);
    const auto around = [&](std::size_t at) {
        return std::array{ring[(at + ring.size() - 1) % ring.size()], ring[at], ring[(at + 1) % ring.size()]};
    };
    const auto is_ear = [&](std::size_t at) {
        const auto ear = around(at);
        const Vec3 &a = corners[ear[0]], &b = corners[ear[1]], &c = corners[ear[2]];
        // A polygon with a hole visits some points twice, so points are compared and not indices.
        const auto is_inside = [&](std::uint32_t other) {
            const Vec3& p = corners[other];
            return p != a && p != b && p != c && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 &&
                   turn(c, a, p) >= 0;
        };
        return turn(a, b, c) > 0 && std::none_of(ring.begin(), ring.end(), is_inside);
    };

    std::vector<std::array<std::uint32_t, 3>> triangles;
    for (std::size_t at = 1, misses = 0; ring.size() > 3 && misses < ring.size(); at %= ring.size()) {
        if (is_ear(at)) {
            triangles.push_back(around(at));
            ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(at));
            misses = 0;
        } else {
            ++at;
            ++misses;
        }
    }
    // What is left is one triangle, or a polygon that has no ear because it crosses itself or has no area.
    for (std::size_t i = 2; i < ring.size(); ++i) {
        triangles.push_back({ring[0], ring[i - 1], ring[i]});
    }
    return triangles;
}

}  // namespace hantei
