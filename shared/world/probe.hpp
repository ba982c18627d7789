#pragma once

#include <algorithm>
#include <array>

#include "shared/geometry/sheared_ray.hpp"
#include "shared/world/search_tree.hpp"

namespace hantei {

/// A shape moving along a ray, reduced to what a search needs.
struct Sweep {
    Ray ray;
    /// The shape fits in a box of this half size about the ray's origin, and in a ball of this radius.
    Vec3 half_size;
    double radius;
};

/// A sweep in floats, grown by more than all their rounding, so that what it misses the real sweep misses.
class Probe {
public:
    /// Metres. Up to this size of coordinate or radius, no product here overflows.
    static constexpr double max_scale = 1e12;

    /// `scale` is at least the sum of the largest coordinates of the origin and of the tree, and the radius.
    Probe(const Sweep& sweep, const ShearedRay& sheared, double scale)
        : x_(sheared.x),
          y_(sheared.y),
          z_(sheared.z),
          slope_x_(narrow(sheared.slope_x)),
          slope_y_(narrow(sheared.slope_y)),
          thick_(sweep.radius > 0) {
        // Each test's rounding amounts to moving a vertex by at most 8 * 2^-24 of the scale. The second term
        // is for boxes whose axes are not quite orthonormal.
        const double margin = scale * 0x1p-20 + sweep.radius * 1e-5;
        const Ray& ray = sweep.ray;
        set_axis(0, ray.origin.x, ray.direction.x, sweep.half_size.x + margin);
        set_axis(1, ray.origin.y, ray.direction.y, sweep.half_size.y + margin);
        set_axis(2, ray.origin.z, ray.direction.z, sweep.half_size.z + margin);
        // Shearing stretches a ball by less than 1.5.
        blur_ = narrow(margin + 1.5 * sweep.radius);
    }

    /// One bit for each box that may be met within `reach`, and how far along each is entered.
    unsigned meets(const SearchTree::Bounds& bounds, Float4 reach, Lanes& entries) const {
        const auto entry = [&](const Slab& s) {
            return (Float4(bounds[s.entry_row]) - s.leading) * s.inverse;
        };
        const auto exit = [&](const Slab& s) {
            return (Float4(bounds[s.exit_row]) - s.trailing) * s.inverse;
        };
        const Float4 first =
            max(max(entry(slabs_[0]), entry(slabs_[1])), max(entry(slabs_[2]), Float4(0.0F)));
        const Float4 last = min(min(exit(slabs_[0]), exit(slabs_[1])), min(exit(slabs_[2]), reach));
        first.store(entries);
        return at_most(first, last);
    }

    /// One bit for each primitive that may be met.
    [[nodiscard]] unsigned meets(const SearchTree::Leaf& leaf, Float4 reach) const {
        const unsigned lanes = (in_line_with_triangles(leaf) & leaf.triangle_lanes) | leaf.box_lanes;
        return thick_ || leaf.box_lanes != 0 ? lanes & meets_bounds_in(leaf, reach) : lanes;
    }

private:
    struct Slab {
        /// The front and the back of the moving box, and its centre.
        Float4 leading, trailing, origin;
        Float4 inverse;
        std::size_t entry_row, exit_row;
    };

    static Float4 narrow(double value) { return Float4(static_cast<float>(value)); }

    void set_axis(std::size_t axis, double origin, double speed, double half_size) {
        // A speed of zero would make 0 * infinity on the plane of a face.
        const float pace = std::max(std::abs(static_cast<float>(speed)), 1e-18F);
        const double ahead = std::copysign(half_size, speed);
        const std::size_t flip = std::signbit(speed) ? 3 : 0;
        slabs_[axis] = {narrow(origin + ahead),
                        narrow(origin - ahead),
                        narrow(origin),
                        Float4(std::copysign(1 / pace, static_cast<float>(speed))),
                        axis + flip,
                        axis + 3 - flip};
    }

    [[nodiscard]] unsigned meets_bounds_in(const SearchTree::Leaf& leaf, Float4 reach) const {
        SearchTree::Bounds bounds;
        for (int axis = 0; axis < 3; ++axis) {
            const Float4 a(leaf.corners[0][axis]), b(leaf.corners[1][axis]), c(leaf.corners[2][axis]);
            min(a, min(b, c)).store(bounds[axis]);
            max(a, max(b, c)).store(bounds[axis + 3]);
        }
        Lanes entries;
        return meets(bounds, reach, entries);
    }

    /// The watertight test in floats. It rejects only when two edges put the ray on opposite sides by more
    /// than moving every corner by `blur_` could change.
    [[nodiscard]] unsigned in_line_with_triangles(const SearchTree::Leaf& leaf) const {
        struct Flat {
            Float4 x, y;
        };
        const auto shear = [this](const std::array<Lanes, 3>& corner) {
            const Float4 z = Float4(corner[z_]) - slabs_[z_].origin;
            return Flat{Float4(corner[x_]) - slabs_[x_].origin - slope_x_ * z,
                        Float4(corner[y_]) - slabs_[y_].origin - slope_y_ * z};
        };
        const auto weight = [](const Flat& from, const Flat& to) { return from.x * to.y - from.y * to.x; };
        const auto size = [](const Flat& corner) { return max(abs(corner.x), abs(corner.y)); };

        const Flat a = shear(leaf.corners[0]), b = shear(leaf.corners[1]), c = shear(leaf.corners[2]);
        const Float4 u = weight(b, c), v = weight(c, a), w = weight(a, b);
        const Float4 doubt = Float4(4.0F) * blur_ * (max(size(a), max(size(b), size(c))) + blur_);
        return at_most(min(Float4(0.0F) - min(u, min(v, w)), max(u, max(v, w))), doubt);
    }

    std::array<Slab, 3> slabs_;
    int x_, y_, z_;
    Float4 slope_x_, slope_y_, blur_;
    bool thick_;
};

}  // namespace hantei
