#pragma once

#include <string>
#include <string_view>

#include "shared/game/game.hpp"
#include "tools/assets/animated_model.hpp"
#include "tools/assets/mesh.hpp"

namespace hantei {

/// A hitbox whose track was sampled from a clip.
struct BakedHitbox {
    std::string name;
    /// The bones or the mesh that it names.
    std::vector<std::string> nodes;
    std::size_t keys = 0;
    /// The farthest that the track lies from the animation, and the clip's time there.
    double error_m = 0, error_at_s = 0;
};

/// A weapon that names a clip.
struct BakedMove {
    std::string weapon;
    std::size_t rig = 0;
    std::string clip{};
    bool has_root_bone = false;
    std::vector<BakedHitbox> hitboxes{};
};

/// A game, with what its text says of models and its baked file does not.
struct GameSource {
    Game game;
    /// One for each of the game's rigs.
    std::vector<RigFile> rigs{};
    std::vector<BakedMove> moves{};
};

/// Reads and checks a game.toml. An error is one line: file, line, key and what would be right.
///
/// The game's `hash` stays zero: it belongs to the baked file, so pass the game through `encode_game` and
/// `decode_game` to play it. Without an importer (see `import_mesh`), a level with meshes is an error. So
/// is a weapon with a clip, without `clips` (see `import_clips`).
[[nodiscard]] Result<Game> read_game_toml(const std::string& path, const MeshImporter& importer = {},
                                          const ClipImporter& clips = {});
[[nodiscard]] Result<GameSource> read_game_source(const std::string& path, const MeshImporter& importer,
                                                  const ClipImporter& clips);

/// The same from memory. `path` names the text in errors, and other files are found relative to it.
[[nodiscard]] Result<Game> parse_game_toml(std::string_view text, const std::string& path = "game.toml",
                                           const MeshImporter& importer = {}, const ClipImporter& clips = {});

}  // namespace hantei
