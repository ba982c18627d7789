#pragma once

#include <memory>

#include "shared/capi/boundary.hpp"
#include "shared/game/game.hpp"

namespace hantei::capi {

struct GameParts {
    GameParts(const Hooks& hooks, Game decoded);

    Issued<hantei_game> handle;
    /// Shared with every client and host that uses it.
    std::shared_ptr<const Game> game;
    hantei_game_info info{};
    std::vector<hantei_bounds> bounds;
    std::vector<hantei_weapon_info> weapons;
    std::vector<hantei_rig_info> rigs;
    /// By rig. Of its parts, the boxes follow right after the capsules.
    std::vector<std::vector<hantei_part_info>> parts;
    std::vector<std::vector<hantei_capsule_info>> capsules;
    std::vector<std::vector<hantei_bone_info>> bones;
};

}  // namespace hantei::capi
