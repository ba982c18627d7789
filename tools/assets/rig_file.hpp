#pragma once

#include <map>
#include <set>
#include <string_view>

#include "shared/game/game.hpp"
#include "tools/assets/character_options.hpp"

namespace hantei {

/// Makes the meshes that match a pattern, or what follows the bones that match it, into a box of this name.
struct BoxRule {
    std::string name, mesh;
};

/// The flags of a fit, other than those that say how the model is read.
struct FitSettings {
    static constexpr double min_inflate = 0.1, max_inflate = 4;

    /// In the damage set, from 1 to `max_capsules_per_set`. By default it goes with the number of limbs. A
    /// model that has no use for so many gets fewer.
    std::optional<std::size_t> capsules;
    /// By hit group, what the radii in the damage set are multiplied by after the fit.
    std::map<std::string, double> inflate;
    /// Empty if the rig is named after the model.
    std::string name;
    std::vector<BoxRule> boxes{};
};

/// Enough of a character at rest to tell that it has changed.
struct ModelFigures {
    /// The sides of the box around it.
    Vec3 size_m{0};
    /// By hit group.
    std::map<std::string, double> skin_m2;
    /// By the name of each fitted box, the bounds of its mesh.
    std::map<std::string, AlignedBox> box_meshes{};
};

/// A rig's `[fit]` table.
struct FitRecord {
    FitSettings settings;
    ModelFigures model;
    /// See fit/hand_edits.hpp.
    std::set<std::string> checksums;
};

/// A rig.toml, read without a game.
struct RigFile {
    Rig rig;
    /// What the parts' `group` and `material` index.
    std::vector<std::string> groups, materials;
    /// From its `[model]` table, which may be absent: the model's path, and how it is read.
    std::string model;
    CharacterOptions options;
    /// Absent from a rig that was written by hand or by release 0.1.
    std::optional<FitRecord> fit;
};

/// Reads and checks it. Any name of a group, a layer or a material passes, since only a game defines those.
[[nodiscard]] Result<RigFile> read_rig_file(const std::string& path);

/// The same from memory. `path` names the text in errors, and the model is found relative to it.
[[nodiscard]] Result<RigFile> parse_rig_file(std::string_view text, const std::string& path);

}  // namespace hantei
