#pragma once

#include <glm/ext/vector_double3.hpp>

#include <cmath>

// GLM gives the type and its component-wise operators. Whatever sums products is written out here, because
// the order of a sum decides its last bit and GLM does not promise to keep its order between releases.

namespace hantei {

using Vec3 = glm::dvec3;

/// Negation. GLM 1.0's own subtracts from zero, which gives a zero component the other sign.
[[nodiscard]] inline Vec3 operator-(const Vec3& v) {
    return {-v.x, -v.y, -v.z};
}

[[nodiscard]] inline double dot(const Vec3& a, const Vec3& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

[[nodiscard]] inline Vec3 cross(const Vec3& a, const Vec3& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

[[nodiscard]] inline double length_squared(const Vec3& v) {
    return dot(v, v);
}

[[nodiscard]] inline double length(const Vec3& v) {
    return std::sqrt(dot(v, v));
}

/// `v` must not be zero.
[[nodiscard]] inline Vec3 normalised(const Vec3& v) {
    return v * (1.0 / length(v));
}

[[nodiscard]] inline Vec3 lerp(const Vec3& from, const Vec3& to, double fraction) {
    return from + (to - from) * fraction;
}

[[nodiscard]] inline bool is_finite(const Vec3& v) {
    return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z);
}

/// A rotation, as a quaternion.
struct Quat {
    double x = 0, y = 0, z = 0, w = 1;
};

/// A rotation, as the images of the three axes.
struct Basis {
    Vec3 x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1};

    [[nodiscard]] Vec3 to_world(const Vec3& v) const { return x * v.x + y * v.y + z * v.z; }
    [[nodiscard]] Vec3 to_local(const Vec3& v) const { return {dot(x, v), dot(y, v), dot(z, v)}; }
};

/// `q` may have any length but zero.
[[nodiscard]] inline Basis basis_of(const Quat& q) {
    const double s = 2.0 / (q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return {{1 - s * (q.y * q.y + q.z * q.z), s * (q.x * q.y + q.z * q.w), s * (q.x * q.z - q.y * q.w)},
            {s * (q.x * q.y - q.z * q.w), 1 - s * (q.x * q.x + q.z * q.z), s * (q.y * q.z + q.x * q.w)},
            {s * (q.x * q.z + q.y * q.w), s * (q.y * q.z - q.x * q.w), 1 - s * (q.x * q.x + q.y * q.y)}};
}

}  // namespace hantei
