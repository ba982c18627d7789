#pragma once

#include "shared/capi/boundary.hpp"
#include "shared/game/game.hpp"

struct hantei_scene {
    /// Both must outlive it.
    hantei_scene(const hantei::Game& the_game, const hantei::History& the_history)
        : game(the_game), history(the_history) {
        entities.reserve(game.rules.max_bodies);
    }

    const hantei::Game& game;
    const hantei::History& history;
    hantei::View view;

    // What its functions hand out.
    std::vector<hantei_entity> entities;
    hantei_body body{};
    hantei::FixedVector<hantei_capsule, hantei::max_capsules_per_rig> capsules;
    hantei_scene_hit ray_hit{}, cast_hit{};
    hantei::FixedVector<hantei_scene_hit, HANTEI_MAX_OVERLAPS> overlaps, body_overlaps;
};
