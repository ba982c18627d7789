#include "shared/rig/fixed_point.hpp"

#include <algorithm>

namespace hantei {
namespace {

constexpr double rotation_unit = 32767;
constexpr double direction_unit = 1 << 30;

double largest_magnitude(const Vec3& v) {
    return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)});
}

}  // namespace

std::optional<FixedPoint> quantise_point(const Vec3& point) {
    if (!is_finite(point) || largest_magnitude(point) > world_limit_m) return std::nullopt;
    return saturate_point(point);
}

std::optional<FixedRotation> quantise_rotation(const Quat& rotation) {
    const Vec3 axis{rotation.x, rotation.y, rotation.z};
    const double norm = std::sqrt(length_squared(axis) + rotation.w * rotation.w);
    if (!std::isfinite(norm) || norm < 1e-6) return std::nullopt;
    const auto steps = [norm](double value) { return round_to<std::int16_t>(value / norm * rotation_unit); };
    return FixedRotation{steps(rotation.x), steps(rotation.y), steps(rotation.z), steps(rotation.w)};
}

std::optional<FixedDirection> quantise_direction(const Vec3& direction) {
    const double largest = largest_magnitude(direction);
    if (!is_finite(direction) || largest == 0) return std::nullopt;
    // Dividing first keeps the squares of very long and very short vectors in range.
    const Vec3 steps = normalised(direction / largest) * direction_unit;
    return FixedDirection{round_to<std::int32_t>(steps.x), round_to<std::int32_t>(steps.y),
                          round_to<std::int32_t>(steps.z)};
}

bool is_valid(const FixedDirection& direction) {
    // Rounding moves each component by half a step, so the length by one step at most.
    return std::abs(length(Vec3(direction.x, direction.y, direction.z)) - direction_unit) <= 2;
}

}  // namespace hantei
