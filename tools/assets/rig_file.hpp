#pragma once

#include <string_view>

#include "shared/game/game.hpp"
#include "tools/assets/character_options.hpp"

namespace hantei {

/// A rig.toml, read without a game.
struct RigFile {
    Rig rig;
    /// What the capsules' `group` indexes.
    std::vector<std::string> groups;
    /// From its `[model]` table, which may be absent: the model's path, and how it is read.
    std::string model;
    CharacterOptions options;
};

/// Reads and checks it. Any name of a group or a layer passes, since only a game defines those.
[[nodiscard]] Result<RigFile> read_rig_file(const std::string& path);

/// The same from memory. `path` names the text in errors, and the model is found relative to it.
[[nodiscard]] Result<RigFile> parse_rig_file(std::string_view text, const std::string& path);

}  // namespace hantei
