#pragma once

#include <numbers>

#include "tests/tools/assets/figure.hpp"
#include "tests/tools/assets/poses.hpp"
#include "tools/assets/fit/import_clips.hpp"
#include "tools/assets/game_toml.hpp"

namespace hantei::test {

/// A game with the rig "hero", whose model is the test figure, and the weapon "slash".
struct Workshop {
    ScratchFolder folder;
    /// Lines for the top of game.toml, for the top of the rig's file, and for its `[model]`.
    std::string game_keys, rig_keys, model_keys = "file = 'hero.gltf'";

    explicit Workshop(const Figure& figure = {.props = true}) { write_figure(folder, figure); }

    [[nodiscard]] Result<GameSource> read(const std::string& weapon_keys,
                                          const ClipImporter& clips = import_clips) const {
        folder.write("hero.toml",
                     "name = 'hero'\n" + rig_keys +
                         "\nsets = [{ name = 'damage', capsules = [{ name = 'head', centre_m = [0, 1.7, 0], "
                         "radius_m = 0.1 }] }]\n[model]\n" +
                         model_keys);
        const std::string game = game_keys +
                                 "\nrigs = [{ file = 'hero.toml' }]\n[[weapons]]\nname = 'slash'\n"
                                 "kind = 'melee'\ncooldown_ms = 500\n" +
                                 weapon_keys;
        return read_game_source(folder.write("game.toml", game), {}, clips);
    }

    [[nodiscard]] MeleeWeapon bake(const std::string& weapon_keys) const {
        return std::get<MeleeWeapon>(needed(read(weapon_keys)).game.weapons.at(0).kind);
    }
};

/// A blade that starts at the figure's left wrist and goes on along the forearm for 1 m.
inline const std::string blade_keys = "name = 'blade', bone = 'hand.L', from_m = [0, 0, 0], to_m = [1, 0, 0]";

/// Where the figure's first clip has the point of the left forearm's line that is this far from the elbow.
inline Vec3 along_forearm(double reach_m, double time_s) {
    const double angle = std::numbers::pi * std::max(0.5 - std::abs(time_s - 0.5), 0.0);
    return Vec3(0.5, 1.45, 0) + Vec3(std::cos(angle), 0, std::sin(angle)) * reach_m;
}

}  // namespace hantei::test
