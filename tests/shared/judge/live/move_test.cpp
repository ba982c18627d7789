#include "tests/shared/judge/live/stage.hpp"
#include "tests/support/catch.hpp"

namespace hantei::test {
namespace {

constexpr Vec3 root{0};

/// A sphere of radius 0.05 at head height that goes from 0 to 1 m ahead, at 10 mm a millisecond.
Hitbox thrust(int from_ms, std::uint8_t hit = 0) {
    return {.radius_m = 0.05,
            .from = Millis{from_ms},
            .to = Millis{from_ms + 100},
            .hit = hit,
            .track = {{eye, eye}, {eye + forward, eye + forward}}};
}

MeleeWeapon move_of(std::vector<Hitbox> hitboxes) {
    return {.duration = Millis{500}, .hitboxes = std::move(hitboxes)};
}

/// A thrust reaches a head there after 65 ms.
constexpr Vec3 ahead{0, head_height_m, 0.8};

std::vector<double> delays_ms(const Stage& stage, const Story& story) {
    std::vector<double> delays;
    delays.reserve(story.contacts.size());
    for (const Contact& contact : story.contacts) {
        delays.push_back(std::round(stage.delay_ms(contact)));
    }
    return delays;
}

}  // namespace

TEST_CASE("a hitbox strikes only within its window") {
    Stage stage(move_of({thrust(200)}));
    const auto [from_ms, to_ms, hits] =
        GENERATE(table<double, double, bool>({{0, 190, false}, {0, 600, true}, {310, 600, false}}));
    stage.play(600, [&, from = from_ms, to = to_ms](double ms) {
        return ms >= from && ms <= to ? Poses{stage.head(1, ahead)} : Poses{};
    });
    CHECK(delays_ms(stage, stage.run(root)) == (hits ? std::vector{265.0} : std::vector<double>{}));
}

TEST_CASE("a move turns with the aim's yaw alone, and grows with its attacker") {
    Stage stage(move_of({thrust(0)}));
    stage.attacker = Attacker{EntityId{attacker_id}};
    stage.attacker->scale = 2 * unit_scale;
    stage.stand(600, {stage.head(1, {1.8, 2 * head_height_m, 0})});
    CHECK(delays_ms(stage, stage.run(root, {0.6, -0.8, 0})) == std::vector{80.0});
}

TEST_CASE("a victim takes each hit of a move once, with its own damage") {
    std::vector hitboxes{thrust(0), thrust(100), thrust(200, 1)};
    hitboxes[2].damage = 7;
    Stage stage(move_of(hitboxes));
    stage.stand(600, {stage.head(1, ahead)});
    const Story story = stage.run(root);
    REQUIRE(delays_ms(stage, story) == std::vector{65.0, 265.0});
    CHECK(story.contacts[0].damage == 40);
    CHECK(story.contacts[1].damage == 28);
    CHECK(story.contacts[1].pellet == 2);
}

TEST_CASE("a drill hits the same victim again, as often as it says") {
    MeleeWeapon drill = move_of({{.from = Millis{0}, .to = Millis{350}, .track = {{ahead, ahead}}}});
    drill.rehit = Millis{100};
    Stage stage(drill);
    stage.stand(600, {stage.head(1, ahead)});
    CHECK(delays_ms(stage, stage.run(root)) == std::vector{0.0, 100.0, 200.0, 300.0});
}

TEST_CASE("a hit-stop puts off the rest of the move") {
    MeleeWeapon weapon = move_of({thrust(0), thrust(400, 1)});
    weapon.hit_stop = Millis{80};
    Stage stage(weapon);
    stage.stand(800, {stage.head(1, ahead)});
    LiveAttack move = stage.launch(root);
    CHECK(delays_ms(stage, stage.finish(move)) == std::vector{65.0, 545.0});
    CHECK(move.time() == stage.time(660));
}

TEST_CASE("a play rate speeds the windows up") {
    Stage stage(move_of({thrust(205)}));
    stage.weapon().bounds.emplace()[Varied::play_rate] = {0.5, 2};
    stage.values[Varied::play_rate] = 2;
    stage.stand(600, {stage.head(1, ahead)});
    CHECK(delays_ms(stage, stage.run(root)) == std::vector{135.0});
}

TEST_CASE("root motion carries an unsteered move forward, up to a wall") {
    MeleeWeapon lunge = move_of({thrust(400)});
    lunge.root_motion = {root, forward * 3.0, forward * 3.0};
    Stage stage(lunge);
    stage.stand(600, {stage.head(1, ahead + forward * 3.0)});
    CHECK(delays_ms(stage, stage.run(root)) == std::vector{465.0});
    stage.add_wall(2);
    CHECK(stage.run(root).contacts.empty());
}

TEST_CASE("a kick from the foot passes the floor") {
    const Vec3 heel{0, -0.05, 0}, shin{0, 0.3, 0.8};
    Stage stage(move_of({{.from = Millis{0}, .to = Millis{100}, .track = {{heel, heel}, {shin, shin}}}}));
    stage.add_ground();
    stage.stand(600, {stage.head(1, shin)});
    CHECK(stage.run(root).summary() == "hit 1");
}

TEST_CASE("a hitbox on the live pose follows the capsule as the host poses it") {
    Stage stage(move_of({{.radius_m = 0.05, .from = Millis{0}, .to = Millis{300}, .capsule = "head"}}));
    const double starts_ms = GENERATE(100, 250);
    stage.play(600, [&](double ms) {
        const Vec3 jaws = eye + forward * std::clamp((ms - starts_ms) / 100, 0.0, 1.0);
        return Poses{stage.head(1, ahead),
                     pose_of(stage.game, attacker_id, head_rig, {root}, std::array{CapsuleEnds{jaws, jaws}})};
    });
    const Story story = stage.run(root);
    CHECK(delays_ms(stage, story) == (starts_ms == 100 ? std::vector{165.0} : std::vector<double>{}));
    CHECK(story.inexact == Inexact::exact);
}

}  // namespace hantei::test
