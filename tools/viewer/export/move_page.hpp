#pragma once

#include "tools/assets/game_toml.hpp"
#include "tools/viewer/export/page_data.hpp"

namespace hantei::viewer {

/// The weapon of this name on its character, without the name of the game's file. A move that names no clip
/// plays on a rig at rest.
[[nodiscard]] Result<RigPage> collect_move(const GameSource& source, const std::string& weapon,
                                           std::size_t budget_bytes);

}  // namespace hantei::viewer
