#pragma once

#include "games/builtin.hpp"
#include "shared/formats/game_file/game_file.hpp"

namespace hantei::test {

/// The built-in game's rigs and weapons, in its order.
enum ArenaRig : std::uint8_t { humanoid, grunt, snake, door, shield, car, turret, zombie, crate };
enum ZombiePart : std::uint8_t { head, body, left_arm, right_arm, left_leg, right_leg, helmet };
enum CratePart : std::uint8_t { crate_body = 96, lid };
enum ArenaWeapon : std::uint8_t {
    rifle,
    shotgun,
    rocket,
    grenade,
    sword,
    fire,
    sniper,
    frag,
    bow,
    greatsword,
    claw
};

[[nodiscard]] inline Game arena() {
    return *decode_game(builtin_game_file());
}

}  // namespace hantei::test
