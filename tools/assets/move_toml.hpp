#pragma once

#include <map>

#include "base/text/toml_table.hpp"
#include "tools/assets/game_toml.hpp"

namespace hantei {

/// Reads the melee weapons of one game, and bakes those that name a clip. It imports each model once.
class MoveReader {
public:
    /// `rigs` must be complete, and outlive the reader.
    MoveReader(const std::vector<RigFile>& rigs, ClipImporter importer)
        : rigs_(rigs), importer_(std::move(importer)) {}

    /// Reads the keys that `kind = "melee"` adds to the weapon of this name.
    [[nodiscard]] MeleeWeapon read(TomlTable& table, const std::string& weapon);
    [[nodiscard]] const std::vector<BakedMove>& baked() const { return baked_; }

private:
    [[nodiscard]] const AnimatedModel& model_of(std::size_t rig, const TomlValue& blamed);

    const std::vector<RigFile>& rigs_;
    ClipImporter importer_;
    /// By rig.
    std::map<std::size_t, std::unique_ptr<AnimatedModel>> models_;
    std::vector<BakedMove> baked_;
};

}  // namespace hantei
