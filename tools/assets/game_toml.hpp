#pragma once

#include <string>
#include <string_view>

#include "shared/game/game.hpp"
#include "tools/assets/mesh.hpp"

namespace hantei {

/// Reads and checks a game.toml. An error is one line: file, line, key and what would be right.
///
/// The game's `hash` stays zero: it belongs to the baked file, so pass the game through `encode_game` and
/// `decode_game` to play it. Without an importer (see `import_mesh`), a level with meshes is an error.
[[nodiscard]] Result<Game> read_game_toml(const std::string& path, const MeshImporter& importer = {});

/// The same from memory. `path` names the text in errors, and other files are found relative to it.
[[nodiscard]] Result<Game> parse_game_toml(std::string_view text, const std::string& path = "game.toml",
                                           const MeshImporter& importer = {});

}  // namespace hantei
