#pragma once

#include <cstdint>
#include <optional>

#include "shared/geometry/vector.hpp"

// Poses and attacks are quantised once, on entry, and every judge reads the same integers. Each `quantise`
// returns nothing for a value that is not finite, is out of range, or is zero where it needs a length.

namespace hantei {

/// The unit of a fixed-point position, about 0.122 mm. It is a power of two, so decoding is exact.
inline constexpr double position_step_m = 1.0 / 8192;
/// The largest coordinate on each axis. The difference of two positions still fits 32 bits.
inline constexpr double world_limit_m = 100'000;

struct FixedPoint {
    std::int32_t x, y, z;
    friend bool operator==(const FixedPoint&, const FixedPoint&) = default;
};

/// A unit quaternion times 32767.
struct FixedRotation {
    std::int16_t x, y, z, w;
    friend bool operator==(const FixedRotation&, const FixedRotation&) = default;
};

/// A unit vector times 2^30.
struct FixedDirection {
    std::int32_t x, y, z;
    friend bool operator==(const FixedDirection&, const FixedDirection&) = default;
};

/// A unit vector times 32767.
struct FixedNormal {
    std::int16_t x, y, z;
    friend bool operator==(const FixedNormal&, const FixedNormal&) = default;
};

[[nodiscard]] std::optional<FixedPoint> quantise_point(const Vec3& point);
/// The rotation is normalised first.
[[nodiscard]] std::optional<FixedRotation> quantise_rotation(const Quat& rotation);
/// The direction is normalised first.
[[nodiscard]] std::optional<FixedDirection> quantise_direction(const Vec3& direction);

/// Rounds half away from zero, without a call into the maths library. `value` must fit the result.
template <typename Integer>
[[nodiscard]] Integer round_to(double value) {
    return static_cast<Integer>(value + std::copysign(0.5, value));
}

/// Quantises a point that the judge has computed, clamping it to the world's limit.
[[nodiscard]] inline FixedPoint saturate_point(const Vec3& point) {
    const auto steps = [](double metres) {
        const double low = metres > -world_limit_m ? metres : -world_limit_m;
        return round_to<std::int32_t>((low < world_limit_m ? low : world_limit_m) * (1 / position_step_m));
    };
    return {steps(point.x), steps(point.y), steps(point.z)};
}

[[nodiscard]] inline FixedNormal quantise_normal(const Vec3& unit) {
    return {round_to<std::int16_t>(unit.x * 32767), round_to<std::int16_t>(unit.y * 32767),
            round_to<std::int16_t>(unit.z * 32767)};
}

/// The quaternions' dot product. It is negative when the shortest arc from `a` leads to the negation of `b`.
[[nodiscard]] inline std::int64_t alignment(const FixedRotation& a, const FixedRotation& b) {
    return std::int64_t{a.x} * b.x + std::int64_t{a.y} * b.y + std::int64_t{a.z} * b.z +
           std::int64_t{a.w} * b.w;
}

// Whether integers from outside could have come from `quantise`.

[[nodiscard]] inline bool is_valid(const FixedPoint& point) {
    constexpr auto limit = static_cast<std::int32_t>(world_limit_m / position_step_m);
    const auto is_inside = [](std::int32_t steps) { return steps >= -limit && steps <= limit; };
    return is_inside(point.x) && is_inside(point.y) && is_inside(point.z);
}

[[nodiscard]] inline bool is_valid(const FixedRotation& rotation) {
    const auto square = [](std::int64_t steps) { return steps * steps; };
    const std::int64_t squared =
        square(rotation.x) + square(rotation.y) + square(rotation.z) + square(rotation.w);
    return squared >= square(32767 - 2) && squared <= square(32767 + 2);
}

[[nodiscard]] bool is_valid(const FixedDirection& direction);

[[nodiscard]] inline Vec3 decode(const FixedPoint& point) {
    return Vec3(point.x, point.y, point.z) * position_step_m;
}

/// A valid direction is so nearly a unit that one Newton step normalises it to the last bit.
[[nodiscard]] inline Vec3 decode(const FixedDirection& direction) {
    const Vec3 steps(direction.x, direction.y, direction.z);
    return steps * (0x1.8p-30 - length_squared(steps) * 0x1p-91);
}

[[nodiscard]] inline Vec3 decode(const FixedNormal& normal) {
    return Vec3(normal.x, normal.y, normal.z) / 32767.0;
}

[[nodiscard]] inline Quat decode(const FixedRotation& rotation) {
    return {rotation.x / 32767.0, rotation.y / 32767.0, rotation.z / 32767.0, rotation.w / 32767.0};
}

}  // namespace hantei
