#pragma once

#include <variant>

#include "base/core/function_ref.hpp"
#include "shared/rig/pose.hpp"

namespace hantei {

/// One shape of a live attack, for drawing: a projectile's sphere, a blade, or a copy of a hazard's volume.
using AttackShape = std::variant<Capsule, OrientedBox>;
using AttackShapeVisitor = FunctionRef<void(const AttackShape&)>;

/// Where a pellet, a hazard or the tip of a blade is.
struct AttackPlace {
    Vec3 position{0};
    /// Of a projectile, in metres per second.
    Vec3 velocity{0};
    /// The body that it is stuck to, lies on or follows.
    EntityId carrier = EntityId::none;
    std::uint8_t pellet = 0;
};
using AttackPlaceVisitor = FunctionRef<void(const AttackPlace&)>;

}  // namespace hantei
