#pragma once

#include "shared/capi/boundary.hpp"
#include "shared/game/game.hpp"

namespace hantei::capi {

struct Scene {
    /// The game and the history must outlive it.
    Scene(std::shared_ptr<Registry> registry, const Game& the_game, const History& the_history)
        : handle(std::move(registry), *this), game(the_game), history(the_history) {
        entities.reserve(game.rules.max_bodies +
                         (most_values_per_prop(game.rigs) ? game.rules.max_props : 0));
    }

    Issued<hantei_scene> handle;
    const Game& game;
    const History& history;
    View view;

    // What its functions hand out.
    std::vector<hantei_entity> entities;
    hantei_body body{};
    FixedVector<hantei_capsule, max_capsules_per_rig> capsules;
    FixedVector<hantei_box, max_boxes_per_rig> boxes;
    FixedVector<hantei_bone, max_bones_per_rig> bones;
    hantei_scene_hit ray_hit{}, cast_hit{};
    FixedVector<hantei_scene_hit, HANTEI_MAX_OVERLAPS> overlaps, body_overlaps;
    std::vector<hantei_path_point> path;
};

}  // namespace hantei::capi
