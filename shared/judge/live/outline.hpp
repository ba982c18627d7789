#pragma once

#include <variant>

#include "base/core/function_ref.hpp"
#include "shared/geometry/shapes.hpp"

namespace hantei {

/// One shape of a live attack, for drawing: a projectile's sphere, a blade, or a copy of a hazard's volume.
using AttackShape = std::variant<Capsule, OrientedBox>;
using AttackShapeVisitor = FunctionRef<void(const AttackShape&)>;

}  // namespace hantei
