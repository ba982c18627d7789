#pragma once

#include "shared/world/level_tree.hpp"

namespace hantei {

/// Fails at the first shape that is over a limit, not finite, or refers to a vertex that is not there.
[[nodiscard]] Result<void> check(const LevelShapes& shapes);

/// Fails unless the nodes are one tree, within the depth limit, that holds each box and each triangle exactly
/// once.
[[nodiscard]] Result<void> check(const LevelTree& tree, const LevelShapes& shapes);

}  // namespace hantei
