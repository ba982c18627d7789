#pragma once

#include "shared/geometry/vector.hpp"
#include "shared/world/float4.hpp"

namespace hantei {

/// Where an eye or a body can be before a later snapshot is drawn: an upright cylinder, as far as it can be
/// reached from `centre` without passing through a wall. Lengths are in metres.
struct Reach {
    Vec3 centre;
    double radius_m;
    /// How far the body itself extends above and below the centre. Zero for an eye.
    double half_height_m;
    /// How far it can rise or sink.
    double climb_m;
    /// From `centre` to the middle of the cylinder, which must hold `centre`.
    Vec3 drift{0};
};

/// The unit vector along the offset's level part. For an upright offset it is +Z.
[[nodiscard]] inline Vec3 level_direction(const Vec3& offset) {
    const Vec3 level{offset.x, 0, offset.z};
    return length(level) > 1e-6 ? normalised(level) : Vec3{0, 0, 1};
}

/// A convex volume of eight planes around two reaches, and so around every line of sight between them.
class Shaft {
public:
    /// A point's distances outside the planes.
    struct Place {
        std::array<Float4, 2> distances;
        /// One bit for each plane that it is outside.
        unsigned outside;
    };

    Shaft(const Reach& eye, const Reach& target);

    [[nodiscard]] Place place_of(const std::array<float, 3>& point) const {
        const Float4 x(point[0] - origin_[0]), y(point[1] - origin_[1]), z(point[2] - origin_[2]), zero(0.0F);
        const auto distances = [&](const Rows<4>& planes) {
            return Float4(planes, row_start(0)) * x + Float4(planes, row_start(1)) * y +
                   Float4(planes, row_start(2)) * z - Float4(planes, row_start(3));
        };
        const Float4 first = distances(planes_[0]), second = distances(planes_[1]);
        return {{first, second}, at_most(zero, first) | at_most(zero, second) << 4};
    }

    /// Whether the segment between two points passes through the shaft. Both must be outside it, though not
    /// outside the same plane.
    [[nodiscard]] static bool cuts_corner(const Place& a, const Place& b);

    /// Whether some points all lie short of the target's reach, given the most of their `distances[1]`.
    [[nodiscard]] bool is_short_of_target(Float4 furthest) const {
        return (at_most(furthest, Float4(target_begins_)) & 1) != 0;
    }

private:
    std::array<float, 3> origin_;
    /// The distance outside the far plane of the nearest point of the target's reach, which is negative.
    float target_begins_;
    /// Four planes each: rows of the normals' x, y and z, then of their distances from `origin_`.
    std::array<Rows<4>, 2> planes_;
};

}  // namespace hantei
