#pragma once

#include "shared/geometry/vector.hpp"

namespace hantei {

/// In doubles, which Assimp's matrices are not. The axes may be scaled, sheared or mirrored.
struct Affine {
    Basis axes;
    Vec3 origin{0};

    [[nodiscard]] Vec3 apply(const Vec3& point) const { return axes.to_world(point) + origin; }
    [[nodiscard]] bool mirrors() const { return dot(cross(axes.x, axes.y), axes.z) < 0; }
    [[nodiscard]] Affine after(const Affine& inner) const {
        return {{axes.to_world(inner.axes.x), axes.to_world(inner.axes.y), axes.to_world(inner.axes.z)},
                apply(inner.origin)};
    }
};

}  // namespace hantei
