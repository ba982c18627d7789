#pragma once

#include "games/builtin.hpp"
#include "shared/formats/game_file/game_file.hpp"

namespace hantei::test {

/// The built-in game's rigs and weapons, in its order.
enum ArenaRig : std::uint8_t { humanoid, grunt, snake, door, shield, car, turret };
enum ArenaWeapon : std::uint8_t { rifle, shotgun, rocket, grenade, sword, fire };

[[nodiscard]] inline Game arena() {
    return *decode_game(builtin_game_file());
}

}  // namespace hantei::test
