#pragma once

#include "shared/geometry/vector.hpp"

namespace hantei {

/// A matrix of 3 by 4. The axes may be scaled, sheared or mirrored.
struct Affine {
    Basis axes;
    Vec3 origin{0};

    [[nodiscard]] Vec3 apply(const Vec3& point) const { return axes.to_world(point) + origin; }
    [[nodiscard]] bool mirrors() const { return dot(cross(axes.x, axes.y), axes.z) < 0; }
    [[nodiscard]] Affine after(const Affine& inner) const {
        return {{axes.to_world(inner.axes.x), axes.to_world(inner.axes.y), axes.to_world(inner.axes.z)},
                apply(inner.origin)};
    }
    /// Not finite if the axes are flat.
    [[nodiscard]] Affine inverse() const {
        const double volume = dot(cross(axes.x, axes.y), axes.z);
        const Basis rows{cross(axes.y, axes.z) / volume, cross(axes.z, axes.x) / volume,
                         cross(axes.x, axes.y) / volume};
        return {{rows.to_local({1, 0, 0}), rows.to_local({0, 1, 0}), rows.to_local({0, 0, 1})},
                -rows.to_local(origin)};
    }
    [[nodiscard]] bool is_finite() const { return hantei::is_finite(axes.x + axes.y + axes.z + origin); }
};

}  // namespace hantei
