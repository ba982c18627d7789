#pragma once

#include <optional>

#include "shared/world/level_tree.hpp"

namespace hantei {

/// The first shape that is over a limit, not finite, or refers to a vertex that is not there.
[[nodiscard]] std::optional<Error> find_fault(const LevelShapes& shapes);

/// The first reason why the nodes are not one tree, within the depth limit, that holds each box and each
/// triangle exactly once.
[[nodiscard]] std::optional<Error> find_fault(const LevelTree& tree, const LevelShapes& shapes);

}  // namespace hantei
