#pragma once

#include <algorithm>
#include <array>

#include "shared/geometry/sheared_ray.hpp"
#include "shared/world/search_tree.hpp"

namespace hantei {

/// The bounds of a shape that moves along a ray, in metres.
struct SweptBounds {
    Ray ray;
    /// The shape fits in a box of this half size about the ray's origin, and in a ball of this radius.
    Vec3 half_size;
    double radius;
};

/// A sweep prepared for SIMD tests against the BVH's nodes. It is in floats and grown by more than all their
/// rounding, so whatever it misses, the exact sweep misses too.
class BvhQuery {
public:
    /// The largest coordinate or radius, in metres, for which no product here overflows.
    static constexpr double max_scale = 1e12;

    /// `scale` is at least the sum of the largest coordinates of the origin and of the tree, and the radius.
    BvhQuery(const SweptBounds& sweep, const ShearedRay& sheared, double scale)
        : x_(row_start(sheared.x)),
          y_(row_start(sheared.y)),
          z_(row_start(sheared.z)),
          slope_x_(narrow(sheared.slope_x)),
          slope_y_(narrow(sheared.slope_y)),
          thick_(sweep.radius > 0) {
        // Each test's rounding amounts to moving a vertex by at most 8 * 2^-24 of the scale. The second term
        // is for boxes whose axes are not quite orthonormal.
        const double margin = scale * 0x1p-20 + sweep.radius * 1e-5;
        const Float4 origin = narrow(sweep.ray.origin), speed = narrow(sweep.ray.direction);
        const Float4 ahead = with_sign_of(narrow(sweep.half_size) + narrow(margin), speed);
        // A speed of zero would make 0 * infinity on the plane of a face.
        const Float4 inverse = Float4(1.0F) / with_sign_of(max(abs(speed), Float4(1e-18F)), speed);
        (origin + ahead).store(slabs_.leading);
        (origin - ahead).store(slabs_.trailing);
        inverse.store(slabs_.inverse);
        slabs_.backwards = at_most(with_sign_of(Float4(1.0F), speed), Float4(0.0F));

        Lanes start;
        origin.store(start);
        origin_x_ = Float4(start[sheared.x]);
        origin_y_ = Float4(start[sheared.y]);
        origin_z_ = Float4(start[sheared.z]);
        // Shearing stretches a ball by less than 1.5.
        tolerance_ = narrow(margin + 1.5 * sweep.radius);
    }

    /// The terms of the slab test, with an axis in each lane.
    struct Slabs {
        /// The front and the back of the moving box.
        Lanes leading, trailing;
        Lanes inverse;
        /// One bit for each axis along which it moves toward the least.
        unsigned backwards;

        /// The rows of a node's bounds through which it enters and leaves.
        [[nodiscard]] std::size_t entry_row(std::size_t axis) const {
            return axis + 3 * std::size_t{backwards >> axis & 1};
        }
        [[nodiscard]] std::size_t exit_row(std::size_t axis) const { return 2 * axis + 3 - entry_row(axis); }
    };
    [[nodiscard]] const Slabs& slabs() const { return slabs_; }

    /// One bit for each primitive that may be met.
    [[nodiscard]] unsigned meets(const SearchTree::Leaf& leaf, Float4 reach) const {
        const unsigned lanes = (in_line_with_triangles(leaf) & leaf.triangle_lanes) | leaf.box_lanes;
        return thick_ || leaf.box_lanes != 0 ? lanes & meets_bounds_in(leaf, reach) : lanes;
    }

private:
    static Float4 narrow(double value) { return Float4(static_cast<float>(value)); }

    static Float4 narrow(const Vec3& v) {
        return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z), 0};
    }

    /// The slab test of each primitive's own bounds.
    [[nodiscard]] unsigned meets_bounds_in(const SearchTree::Leaf& leaf, Float4 reach) const {
        Float4 first(0.0F), last = reach;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const Float4 a(leaf.corners[0], row_start(axis)), b(leaf.corners[1], row_start(axis)),
                c(leaf.corners[2], row_start(axis)), inverse(slabs_.inverse[axis]);
            const std::array sides{min(a, min(b, c)), max(a, max(b, c))};
            const std::size_t near = slabs_.backwards >> axis & 1;
            first = max(first, (sides[near] - Float4(slabs_.leading[axis])) * inverse);
            last = min(last, (sides[1 - near] - Float4(slabs_.trailing[axis])) * inverse);
        }
        return at_most(first, last);
    }

    /// The watertight ray-triangle test, in floats. It culls only when two edges put the ray on opposite
    /// sides by more than moving every corner by `tolerance_` could change.
    [[nodiscard]] unsigned in_line_with_triangles(const SearchTree::Leaf& leaf) const {
        struct Flat {
            Float4 x, y;
        };
        const auto shear = [this](const Rows<3>& corner) {
            const Float4 z = Float4(corner, z_) - origin_z_;
            return Flat{Float4(corner, x_) - origin_x_ - slope_x_ * z,
                        Float4(corner, y_) - origin_y_ - slope_y_ * z};
        };
        const auto weight = [](const Flat& from, const Flat& to) { return from.x * to.y - from.y * to.x; };
        const auto size = [](const Flat& corner) { return max(abs(corner.x), abs(corner.y)); };

        const Flat a = shear(leaf.corners[0]), b = shear(leaf.corners[1]), c = shear(leaf.corners[2]);
        const Float4 u = weight(b, c), v = weight(c, a), w = weight(a, b);
        const Float4 doubt = Float4(4.0F) * tolerance_ * (max(size(a), max(size(b), size(c))) + tolerance_);
        return at_most(min(Float4(0.0F) - min(u, min(v, w)), max(u, max(v, w))), doubt);
    }

    Slabs slabs_;
    /// The rows of a leaf's corners, in the sheared ray's order of axes.
    std::size_t x_, y_, z_;
    Float4 origin_x_, origin_y_, origin_z_;
    Float4 slope_x_, slope_y_, tolerance_;
    bool thick_;
};

}  // namespace hantei
