#include "games/builtin.hpp"

#include "shared/formats/game_file/game_file.hpp"
#include "tests/support/catch.hpp"

namespace hantei {
namespace {

Game arena() {
    auto game = decode_game(builtin_game_file());
    REQUIRE(game);
    return *std::move(game);
}

template <typename Named>
std::string names(const std::vector<Named>& items) {
    std::string text;
    for (const Named& item : items) {
        text += (text.empty() ? "" : " ") + item.name;
    }
    return text;
}

TEST_CASE("the built-in game numbers its rigs, capsules and weapons as games and bots expect") {
    const Game game = arena();
    CHECK(names(game.rigs) == "humanoid grunt snake door shield car turret zombie crate");
    CHECK(names(game.weapons) == "rifle shotgun rocket grenade sword fire sniper frag bow greatsword claw");
    CHECK(names(game.groups) == "head torso arm leg");
    CHECK(names(game.rigs[0].capsules) ==
          "head neck chest ribs belly pelvis left_upper_arm left_forearm left_hand right_upper_arm "
          "right_forearm "
          "right_hand left_thigh left_shin left_foot right_thigh right_shin right_foot shoulders upper_body "
          "lower_body");
    CHECK(game.rigs[0].sets[0].count == 19);
    CHECK(game.rigs[1].capsules.size() == 3);
    CHECK(game.rigs[2].capsules.size() == 8);
}

TEST_CASE("fire tests the humanoid's two coarse capsules, and the rifle its nineteen fine ones") {
    const Game game = arena();
    for (std::size_t i = 0; i < game.rigs[0].capsules.size(); ++i) {
        const LayerMask layers = game.rigs[0].capsules[i].layers;
        CHECK(((layers & game.weapons[0].layers) != 0) == (i < 19));
        CHECK(((layers & game.weapons[5].layers) != 0) == (i >= 19));
    }
}

TEST_CASE("the arena has a floor, walls, an open doorway and a fence that the rifle pierces") {
    const Game game = arena();
    const auto distance = [&](const Vec3& from, const Vec3& direction) {
        return game.level.cast(Ray{from, direction, 100}).value().distance;
    };
    CHECK(distance({3, 1.7, 5}, {0, -1, 0}) == Approx(1.7));
    CHECK(distance({0, 1.7, 5}, {1, 0, 0}) == Approx(20));
    CHECK(distance({0.99, 1.7, -5}, {0, 0, 1}) == Approx(25));
    CHECK(distance({1.01, 1.7, -5}, {0, 0, 1}) == Approx(4.85));

    double cost = 0;
    game.level.for_each_wall({{-5, 1.7, 10}, {0, 0, 1}, 8}, 0, [&](const Wall& wall) {
        cost += wall.thickness * game.materials[wall.entry.material].resistance.value();
        return true;
    });
    CHECK(cost == Approx(0.04));
    CHECK(cost < std::get<RayWeapon>(game.weapons[0].kind).pierce_walls_m);
}

}  // namespace
}  // namespace hantei
