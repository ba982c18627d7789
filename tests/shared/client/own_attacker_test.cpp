#include "tests/support/listen_server.hpp"

using namespace hantei;
using namespace hantei::test;

namespace {

constexpr Vec3 head{0, head_height_m, 0};

/// Entity 9 is a car that drives along +z at 30 m/s. Each body in `seats` rides it, that far ahead of its
/// root.
auto car_with(const Game& game, std::map<std::uint32_t, double> seats) {
    return [&game, seats = std::move(seats)](double time, std::vector<Pose>& poses) {
        poses = {pose_of(game, 9, door_rig, {{0, -5, 30 * time}})};
        for (const auto& [entity, ahead] : seats) {
            poses.push_back(head_at(game, entity, {0, 0, 30 * time + ahead}));
            poses.back().head.parent = EntityId{9};
        }
    };
}

}  // namespace

TEST_CASE("a runner who predicts its own movement is judged at any round trip") {
    ListenServer match(default_rate_game(), GENERATE(0.015, 0.1, 0.24, 0.3));
    match.direct = [](double time, std::vector<Pose>& poses) { place(poses[0], {9.5 * time, 0, 0}); };
    match.run_to(3);
    match.play(4.95, [&] {
        const Vec3 eye = head + Vec3(9.5 * (match.now + match.rtt / 2), 0, 0);
        const Prediction* prediction = match.fire(eye, eye + Vec3(0, 1, 0));
        if (prediction != nullptr) REQUIRE_FALSE(prediction->head.inexact);
    });
    CHECK(match.words == WordCounts{{"miss", 20}});
}

TEST_CASE("a passenger hits a fellow rider from where it is drawn, or from where it has walked since") {
    ListenServer match(default_rate_game(), GENERATE(0.02, 0.15, 0.3));
    const double walking_mps = GENERATE(0, 6);
    match.direct = [&](double time, std::vector<Pose>& poses) {
        car_with(match.game, {{1, 0}, {2, 3}})(time, poses);
        place(poses[1], {walking_mps * (time - 3), 0, 30 * time});
    };
    match.run_to(3);
    match.play(3.95, [&] {
        const Vec3 target = match.drawn_eye(2).value();
        match.fire({walking_mps * (match.now + match.rtt / 2 - 3), target.y, target.z - 3}, target);
    });
    CHECK(match.words == WordCounts{{"hit", 10}});
    CHECK(match.mispredicted == 0);
}

TEST_CASE("a driver who predicts its car hits what is behind it, and not the passenger ahead") {
    ListenServer match(default_rate_game(), GENERATE(0.02, 0.15));
    const double direction = GENERATE(-1, 1);
    match.direct = [&](double time, std::vector<Pose>& poses) {
        car_with(match.game, {{1, 0}, {3, 1}})(time, poses);
        poses.push_back(head_at(match.game, 2, {0, 0, 30 * time - 20}));
    };
    match.run_to(3);
    match.play(3.95, [&] {
        const Vec3 eye = head + Vec3(0, 0, 30 * (match.now + match.rtt / 2));
        match.fire(eye, eye + Vec3(0, 0, direction));
    });
    REQUIRE(match.contacts.size() == 10);
    for (const RuledContact& ruled : match.contacts) {
        CHECK(ruled.contact.entity == EntityId{direction < 0 ? 2U : 3U});
    }
    CHECK(match.mispredicted == 0);
}

TEST_CASE("a driver hits its passenger where its screen has it, however slow the car and however it turns") {
    ListenServer match(default_rate_game(), GENERATE(0.02, 0.15));
    const auto [speed_mps, radius_m] = GENERATE(table<double, double>({{2, 100}, {2, 1}, {20, 10}}));
    const std::uint8_t weapon = GENERATE(values({rifle, rocket}));
    // The car circles the origin. The passenger is 2 m further out than the driver, and to its right.
    const auto seat = [rate = speed_mps / radius_m](double time, double out_m) {
        return Vec3(std::cos(rate * time), 0, -std::sin(rate * time)) * out_m;
    };
    match.direct = [&, rate = speed_mps / radius_m, radius = radius_m](double time,
                                                                       std::vector<Pose>& poses) {
        const Quat heading{0, std::sin(rate * time / 2), 0, std::cos(rate * time / 2)};
        poses = {head_at(match.game, 1, seat(time, radius)), head_at(match.game, 2, seat(time, radius + 2)),
                 pose_of(match.game, 9, door_rig, {seat(time, radius) - Vec3(0, 5, 0), heading})};
        poses[0].head.parent = poses[1].head.parent = EntityId{9};
    };
    match.run_to(3);
    int shots = 0;
    match.play(3.95, [&, radius = radius_m] {
        const double time = match.now + match.rtt / 2;
        const double flight_s = weapon == rocket ? 2.0 / 50 : 0;
        const Vec3 eye = head + seat(time, radius), target = head + seat(time + flight_s, radius + 2);
        if (shots < 10 && match.fire(eye, target, weapon) != nullptr) ++shots;
    });
    CHECK(match.words == WordCounts{{"hit", 10}});
    CHECK(match.mispredicted == 0);
}

TEST_CASE("a passenger whose muzzle is ahead of its eye is not taken for a driver") {
    ListenServer match;
    match.direct = car_with(match.game, {{1, 0}, {2, 3}});
    match.run_to(3);
    match.play(3.95,
               [&] { match.fire(match.drawn_eye(1).value() + Vec3(0, 0, 0.4), match.drawn_eye(2).value()); });
    REQUIRE(match.contacts.size() == 10);
    for (const RuledContact& ruled : match.contacts) {
        CHECK(ruled.contact.distance_m == Approx(2.5).margin(0.01));
    }
}

TEST_CASE("a client does not wait out the cooldown of an attack that was refused for an earlier one") {
    Game game = default_rate_game();
    game.weapons[rifle].cooldown = Millis(2000);
    ListenServer match(game);
    // Another player fires the body's gun, which then changes hands.
    match.run_to(2);
    REQUIRE(match.host.add_player(first_player, {}));
    REQUIRE(match.host.add_player(second_player, {{1, 1}}));
    REQUIRE(match.host.attack({EntityId{1}, rifle, aim_of(head, {0, 1, 0})}, {.player = second_player},
                              match.host_now()));
    REQUIRE(match.host.remove_player(second_player));
    REQUIRE(match.host.add_player(first_player, {{1, 1}}));
    match.run_to(3.8);
    REQUIRE(match.fire() != nullptr);
    match.run_to(4.1);
    REQUIRE(match.fire() != nullptr);
    match.run_to(4.5);
    CHECK(match.fire() == nullptr);
    CHECK(match.words == WordCounts{{"miss", 1}, {"cooldown", 1}, {"hit", 1}});
}

TEST_CASE("a host can steer only a swing, and only until it has ended") {
    ListenServer match;
    match.run_to(1);
    const auto attack = [&](std::uint8_t weapon, std::optional<AttackNumber> steers) {
        return match.host.attack({EntityId{1}, weapon, aim_of(head, {0, 0, 1})}, {.steers = steers},
                                 match.host_now());
    };
    const AttackNumber flight = *attack(rocket, {}), swing = *attack(sword, {});
    CHECK(attack(sword, swing));
    CHECK(attack(sword, flight).error().code == Failure::Code::not_found);
    match.run_to(2);
    CHECK(attack(sword, swing).error().code == Failure::Code::not_found);
}

TEST_CASE("a runner whose view has frozen at the newest snapshot is not predicted to be refused") {
    ListenServer match;
    match.direct = [](double time, std::vector<Pose>& poses) { place(poses[0], {9.5 * time, 0, 0}); };
    match.run_to(3);
    match.next_tick_at += 0.2;
    match.run_to(3.19);
    const Vec3 eye = match.drawn_eye(1).value() + Vec3(0.8, 0, 0);
    const Prediction* prediction = match.fire(eye, eye + Vec3(0, 1, 0));
    REQUIRE(prediction != nullptr);
    CHECK(prediction->head.outcome == Outcome::miss);
}

TEST_CASE("a blink, a weapon or a respawn that the player predicts counts before the host has shown it") {
    ListenServer match(default_rate_game(), GENERATE(0.02, 0.1, 0.19));
    const std::string change = GENERATE("blink", "draw", "respawn");
    match.fps = 250;
    match.direct = [&](double time, std::vector<Pose>& poses) {
        // The host hears of it half a round trip later, and keeps the input for a tick.
        const bool is_known = time >= 3 + match.rtt / 2 + 1.0 / 64;
        PoseHead& own = poses[0].head;
        if (is_known && change != "draw") place(poses[0], {10, 0, 0});
        if (is_known && change == "blink") own.discontinuity = 1;
        if (is_known && change == "respawn") own.life = 1;
        if (!is_known && change == "respawn") own.flags = pose_flags::dead;
        if (!is_known && change == "draw") own.weapons = 0;
    };
    match.run_to(3);
    match.play(3.005,
               [&] { match.fire(head + Vec3(change == "draw" ? 0 : 10, 0, 0), head + Vec3(0, 0, 10)); });
    CHECK(match.words == WordCounts{{"hit", 1}});
    CHECK(match.mispredicted == 0);
}

TEST_CASE("a blast from a life that its client has no sample of is inexact if it can meet that body") {
    Game game = default_rate_game();
    game.weapons[rocket].kind =
        ProjectileWeapon{.speed_mps = 50, .lifetime = Millis(20), .explosion = Explosion{3, 80}};
    if (GENERATE(false, true)) game.weapons[rocket].kind = ExplosionWeapon{3};
    ListenServer match(game, 0.15);
    // It runs, and respawns either within reach of that run or far away.
    const Vec3 spawn{GENERATE(1.5, 50.0), 0, 0};
    match.direct = [&](double time, std::vector<Pose>& poses) {
        place(poses[0], time < 3.07 ? Vec3(time - 3, 0, 0) : spawn);
        poses[0].head.life = time < 3.07 ? 0 : 1;
    };
    match.run_to(3);
    REQUIRE(match.fire(head + spawn, head + spawn + Vec3(0, 0, 1), rocket) != nullptr);
    match.run_to(4);
    CHECK(match.words == WordCounts{{"hit", 1}});
    CHECK(match.mispredicted == 0);
}

TEST_CASE("a muzzle beyond the tolerance is refused at every round trip, and predicted so") {
    Game game = default_rate_game();
    const bool is_declared = GENERATE(false, true);
    if (is_declared) game.weapons[rifle].origin_tolerance_m = 1.1;
    ListenServer match(game, GENERATE(0.02, 0.08, 0.2));
    const double muzzle_m = GENERATE(0.7, 1.0);
    const std::string word = is_declared ? "hit" : "origin_too_far";
    match.run_to(3);
    match.play(3.45, [&] {
        const Prediction* prediction = match.fire(head + Vec3(0, 0, muzzle_m), head + Vec3(0, 0, 10));
        if (prediction != nullptr) CHECK(Referee::word({prediction->head, {}}) == word);
    });
    CHECK(match.words == WordCounts{{word, 5}});
}

TEST_CASE("once a weapon's origin has been accepted, a shot at the start of a dash is predicted as usual") {
    ListenServer match(default_rate_game(), 0.15);
    match.direct = [](double time, std::vector<Pose>& poses) {
        place(poses[0], {time > 3.05 ? 1 : 0, 0, 0});
    };
    match.run_to(2);
    match.fire();
    match.run_to(3);
    const Prediction* prediction = match.fire(head + Vec3(1, 0, 0), head + Vec3(0, 0, 10));
    REQUIRE(prediction != nullptr);
    CHECK(prediction->head.outcome == Outcome::hit);
    CHECK_FALSE(prediction->head.inexact);
    match.run_to(4);
    CHECK(match.words == WordCounts{{"hit", 2}});
}

TEST_CASE("a hazard that follows its attacker is around the place that it has just blinked or respawned to") {
    Game game = default_rate_game();
    game.weapons[pistol].kind =
        HazardWeapon{.radius_m = 2, .range_m = 0, .duration = Millis(200), .follows = true};
    ListenServer match(game, 0.15);
    const bool respawns = GENERATE(false, true);
    match.direct = [&](double time, std::vector<Pose>& poses) {
        place(poses[1], {1, 0, 0});
        poses.push_back(head_at(match.game, 3, {101, 0, 0}));
        if (time < 3.07) return;
        place(poses[0], {100, 0, 0});
        poses[0].head.life = respawns ? 1 : 0;
        poses[0].head.discontinuity = respawns ? 0 : 1;
    };
    match.run_to(3);
    match.fire(head + Vec3(100, 0, 0), head, pistol);
    match.run_to(4);
    REQUIRE_FALSE(match.contacts.empty());
    for (const RuledContact& ruled : match.contacts) {
        CHECK(ruled.contact.entity == EntityId{3});
    }
}
