#pragma once

#include "shared/geometry/vector.hpp"

namespace hantei {

/// The rotation `b`, and then `a`. Its length is the product of theirs.
[[nodiscard]] inline Quat product(const Quat& a, const Quat& b) {
    const Vec3 u{a.x, a.y, a.z}, v{b.x, b.y, b.z};
    const Vec3 axis = v * a.w + u * b.w + cross(u, v);
    return {axis.x, axis.y, axis.z, a.w * b.w - dot(u, v)};
}

/// The opposite rotation, of the same length.
[[nodiscard]] inline Quat conjugate(const Quat& q) {
    return {-q.x, -q.y, -q.z, q.w};
}

/// `q` must not be zero.
[[nodiscard]] inline Quat normalised(const Quat& q) {
    const double scale = 1 / std::sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return {q.x * scale, q.y * scale, q.z * scale, q.w * scale};
}

/// Linear interpolation along the shortest arc. The result is not normalised.
[[nodiscard]] inline Quat lerp(const Quat& a, const Quat& b, double fraction) {
    const double sign = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w >= 0 ? 1 : -1;
    const auto blend = [&](double start, double end) { return start + (end * sign - start) * fraction; };
    return {blend(a.x, b.x), blend(a.y, b.y), blend(a.z, b.z), blend(a.w, b.w)};
}

}  // namespace hantei
