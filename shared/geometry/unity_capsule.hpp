#pragma once

#include "shared/geometry/shapes.hpp"

namespace hantei {

/// Numbered as Unity's `CapsuleCollider.direction`.
enum class Axis { x = 0, y = 1, z = 2 };

/// The fields of a Unity `CapsuleCollider`, in the space of its object.
struct UnityCapsule {
    Vec3 centre{0, 0, 0};
    Axis axis = Axis::y;
    /// From tip to tip, including both caps.
    double height = 1;
    double radius = 0.5;
};

/// An object's place in the world: `position`, `rotation` and `lossyScale`.
struct UnityTransform {
    Vec3 position{0, 0, 0};
    Quat rotation;
    Vec3 scale{1, 1, 1};
};

/// The capsule that Unity collides with. It stays round under uneven scale: the height takes the scale along
/// the axis, and the radius takes the larger of the other two. A negative scale mirrors only the centre. When
/// the scaled height is less than the scaled diameter, it is a sphere. Handedness is left as it is.
[[nodiscard]] Capsule world_capsule(const UnityCapsule& collider, const UnityTransform& transform);

}  // namespace hantei
