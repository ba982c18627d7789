#pragma once

#include <variant>

#include "base/core/function_ref.hpp"
#include "shared/geometry/shapes.hpp"

namespace hantei {

/// One piece of the space that a lasting attack takes up: its sphere, its blade, or a copy of its volume.
using AttackShape = std::variant<Capsule, OrientedBox>;
using AttackShapeVisitor = FunctionRef<void(const AttackShape&)>;

}  // namespace hantei
