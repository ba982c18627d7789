#include "shared/relevance/shaft.hpp"

#include <bit>

namespace hantei {

Shaft::Shaft(const Reach& eye, const Reach& target)
    : origin_{static_cast<float>(eye.centre.x), static_cast<float>(eye.centre.y),
              static_cast<float>(eye.centre.z)} {
    constexpr Vec3 up{0, 1, 0};
    const Vec3 offset = target.centre + target.drift - eye.centre - eye.drift;
    const double run_m = length({offset.x, 0, offset.z});
    const Vec3 forward = level_direction(offset), side = cross(up, forward);

    // Any normals would do, since each plane is then pushed out to touch a cylinder. These taper the shaft.
    const double taper =
        (eye.radius_m - target.radius_m) / std::max(run_m, eye.radius_m + target.radius_m + 1e-6);
    const double taller_m = target.half_height_m + target.climb_m - eye.half_height_m - eye.climb_m;
    const std::array normals{forward * taper + side,
                             forward * taper - side,
                             up * run_m - forward * (offset.y + taller_m),
                             forward * (offset.y - taller_m) - up * run_m,
                             forward,
                             -forward,
                             up,
                             -up};
    for (std::size_t i = 0; i < normals.size(); ++i) {
        const Vec3 normal = length_squared(normals[i]) > 1e-12 ? normalised(normals[i]) : up;
        const auto support = [&](const Reach& reach) {
            return dot(normal, reach.centre + reach.drift - Vec3{origin_[0], origin_[1], origin_[2]}) +
                   reach.radius_m * length({normal.x, 0, normal.z}) +
                   (reach.half_height_m + reach.climb_m) * std::abs(normal.y);
        };
        const std::array values{normal.x, normal.y, normal.z, std::max(support(eye), support(target))};
        for (std::size_t row = 0; row < values.size(); ++row) {
            planes_[i / 4][row_start(row) + i % 4] = static_cast<float>(values[row]);
        }
    }
    const Vec3 near_side = target.centre + target.drift - forward * target.radius_m;
    target_begins_ = static_cast<float>(dot(forward, near_side - Vec3{origin_[0], origin_[1], origin_[2]})) -
                     planes_[1][row_start(3)];
}

/// Cyrus-Beck clipping.
bool Shaft::cuts_corner(const Place& a, const Place& b) {
    Rows<2> crossings;
    for (std::size_t half = 0; half < 2; ++half) {
        (a.distances[half] / (a.distances[half] - b.distances[half])).store(crossings, row_start(half));
    }
    float enters = 0, leaves = 1;
    for (unsigned planes = a.outside; planes != 0; planes &= planes - 1) {
        enters = std::max(enters, crossings[std::countr_zero(planes)]);
    }
    for (unsigned planes = b.outside; planes != 0; planes &= planes - 1) {
        leaves = std::min(leaves, crossings[std::countr_zero(planes)]);
    }
    return enters <= leaves;
}

}  // namespace hantei
