#pragma once

#include "tests/support/scene.hpp"

// Rigs with parts, for a game that began as `small_game`.

namespace hantei::test {

inline constexpr std::uint8_t zombie_rig = 3, crate_rig = 4;
/// A metre of it costs 2 m of `pierce_walls_m`.
inline constexpr std::uint8_t kevlar = 2;
inline constexpr std::uint8_t zombie_head = 0, zombie_chest = 1, left_leg = 2, right_leg = 3, helmet = 4;
inline constexpr std::uint8_t crate_body = box_part(0), crate_lid = box_part(1);

/// The zombie has 200 health. Its helmet is 0.02 m thick all round the head, and breaks at 40. The crate is a
/// prop with 60 health: a wooden cube of 1 m, with a lid of 0.1 m that breaks at 20.
inline Game with_parts(Game game) {
    game.materials.push_back({"kevlar", 2.0});
    Rig zombie =
        rig_of("zombie", {head_bone(), bone("chest", torso_group, 0.2, {0, 1, 0}, {0, 1.3, 0}),
                          bone("left_leg", limb_group, 0.1, {0.5, 0.1, 0}, {0.5, 0.7, 0}),
                          bone("right_leg", limb_group, 0.1, {-0.5, 0.1, 0}, {-0.5, 0.7, 0}), head_bone()});
    zombie.health = 200;
    zombie.capsules[left_leg].rules = {.health = 20, .removable = true};
    RigCapsule& armour = zombie.capsules[helmet];
    armour.name = "helmet";
    armour.radius_m = 0.12;
    armour.group = torso_group;
    armour.material = kevlar;
    armour.rules.health = 40;

    Rig crate{"crate"};
    crate.is_prop = true;
    crate.health = 60;
    crate.boxes = {{{{0, 0.5, 0}, {}, Vec3(0.5)}, wood, "body"},
                   {{{0, 1.05, 0}, {}, {0.5, 0.05, 0.5}}, wood, "lid"}};
    crate.boxes[1].rules.health = 20;
    game.rigs.push_back(zombie);
    game.rigs.push_back(crate);
    return game;
}

inline Pose without(const Game& game, Pose pose, std::initializer_list<std::uint8_t> parts) {
    PartBits off;
    for (const std::uint8_t part : parts) {
        off.add(part);
    }
    set_parts_off(pose, game.rigs[pose.head.rig], off);
    return pose;
}

}  // namespace hantei::test
