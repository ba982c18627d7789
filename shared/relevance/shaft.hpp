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
};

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

    /// A level unit vector toward the target, and another at right angles to it.
    [[nodiscard]] const Vec3& forward() const { return forward_; }
    [[nodiscard]] Vec3 side() const { return {forward_.z, 0, -forward_.x}; }

    [[nodiscard]] Place place_of(const std::array<float, 3>& point) const {
        const Float4 x(point[0] - origin_[0]), y(point[1] - origin_[1]), z(point[2] - origin_[2]), zero(0.0F);
        const auto distances = [&](const Rows<4>& planes) {
            return Float4(planes, row_start(0)) * x + Float4(planes, row_start(1)) * y +
                   Float4(planes, row_start(2)) * z - Float4(planes, row_start(3));
        };
        const Float4 first = distances(planes_[0]), second = distances(planes_[1]);
        return {{first, second}, at_most(zero, first) | at_most(zero, second) << 4};
    }

    /// Whether the segment between two points passes through the shaft.
    [[nodiscard]] static bool meets(const Place& a, const Place& b) {
        if ((a.outside & b.outside) != 0) return false;
        return a.outside == 0 || b.outside == 0 || is_left_after_clipping(a, b);
    }

private:
    [[nodiscard]] static bool is_left_after_clipping(const Place& a, const Place& b);

    Vec3 forward_;
    std::array<float, 3> origin_;
    /// Four planes each: rows of the normals' x, y and z, then of their distances from `origin_`.
    std::array<Rows<4>, 2> planes_;
};

}  // namespace hantei
