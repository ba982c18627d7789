#include "shared/geometry/unity_capsule.hpp"

#include <algorithm>

namespace hantei {

Capsule world_capsule(const UnityCapsule& collider, const UnityTransform& transform) {
    const int axis = static_cast<int>(collider.axis);
    const auto stretch = [&](int index) { return std::abs(transform.scale[index % 3]); };
    const double radius = collider.radius * std::max(stretch(axis + 1), stretch(axis + 2));

    Vec3 to_end{0, 0, 0};
    to_end[axis] = std::max(0.0, collider.height * stretch(axis) / 2 - radius);
    const Vec3 centre = collider.centre * transform.scale;
    const Basis axes = basis_of(transform.rotation);
    return {transform.position + axes.to_world(centre - to_end),
            transform.position + axes.to_world(centre + to_end), radius};
}

}  // namespace hantei
