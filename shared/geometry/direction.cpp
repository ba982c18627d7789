#include "shared/geometry/direction.hpp"

namespace hantei {
namespace {

/// A squared length that counts as zero. Products of a few larger ones do not underflow.
constexpr double vanishing = 1e-60;

/// The squared sine below which an angle is rounding noise.
constexpr double parallel = 1e-28;

/// The squared sine above which a plain cross product loses at most two digits.
constexpr double well_apart = 1e-4;

/// A cross product of nearly parallel vectors cancels to noise that is perpendicular to neither. One
/// Gram-Schmidt step first keeps it perpendicular to both.
Vec3 perpendicular_to_longer_first(const Vec3& longer, const Vec3& shorter) {
    const double longer_squared = length_squared(longer);
    const double shorter_squared = length_squared(shorter);
    if (shorter_squared < vanishing) return any_perpendicular(longer);
    const Vec3 across = shorter - longer * (dot(shorter, longer) / longer_squared);
    if (length_squared(across) <= parallel * shorter_squared) return any_perpendicular(longer);
    return normalised(cross(longer, across));
}

}  // namespace

Vec3 any_perpendicular(const Vec3& v) {
    if (length_squared(v) < vanishing) return {0, 1, 0};
    return normalised(std::abs(v.x) > std::abs(v.z) ? Vec3{-v.y, v.x, 0} : Vec3{0, v.z, -v.y});
}

Vec3 common_perpendicular(const Vec3& u, const Vec3& v) {
    const Vec3 plain = cross(u, v);
    if (length_squared(plain) > well_apart * length_squared(u) * length_squared(v) + vanishing)
        return normalised(plain);
    return length_squared(u) >= length_squared(v) ? perpendicular_to_longer_first(u, v)
                                                  : perpendicular_to_longer_first(v, -u);
}

}  // namespace hantei
