#pragma once

#include "shared/judge/shot.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scene.hpp"

namespace hantei::test {

/// The small game at 100 Hz, so that a tick is 10 ms. Shots start at z 0 and run along +z.
struct Range {
    Game game = small_game();
    History history = history_of(game);

    RayWeapon& ballistics() { return std::get<RayWeapon>(game.weapons[rifle].kind); }
    [[nodiscard]] Ruling judge(const Attack& attack) const {
        return judge_shot(attack, attacker_of(attack, history), SpreadSeed{7}, game, history);
    }
    [[nodiscard]] Ruling fire(const View& view, double x = 0, double y = head_height_m) const {
        return judge(attack_of(view, {x, y, 0}));
    }
    [[nodiscard]] Pose head(double x, double z = 10, std::uint32_t entity = 1) const {
        return head_at(game, entity, {x, 0, z});
    }
};

/// Within the quantisation of a pose and an aim.
[[nodiscard]] inline Approx metres(double value) {
    return Approx(value).margin(0.0005);
}

}  // namespace hantei::test
