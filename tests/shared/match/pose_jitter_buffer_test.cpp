#include "shared/match/pose_jitter_buffer.hpp"

#include "tests/support/referee.hpp"

using namespace hantei;
using namespace hantei::test;

namespace {

constexpr Avatar avatar{humanoid_rig, 2};

/// A match whose samples come from a stand-in, which has had entity 2 at rest at the origin since time 0.
struct Standalone : Referee {
    explicit Standalone(Game the_game = armed_game()) : Referee(std::move(the_game)) {
        REQUIRE(offer(0, body()) == "none");
    }

    [[nodiscard]] Pose body(const Vec3& root = Vec3{0}) const {
        return pose_of(game, 2, humanoid_rig, {root});
    }
    /// At rest, but for the left hand, whose ends are moved by these.
    [[nodiscard]] Pose with_hand_moved(const Vec3& a, const Vec3& b) const {
        std::vector<CapsuleEnds> ends;
        for (const RigCapsule& capsule : game.rigs[humanoid_rig].capsules) {
            ends.push_back(capsule.name == "left_hand" ? CapsuleEnds{capsule.a + a, capsule.b + b}
                                                       : CapsuleEnds{capsule.a, capsule.b});
        }
        return pose_of(game, 2, humanoid_rig, {}, ends);
    }
    std::string offer(double ms, const Pose& pose, const std::optional<Avatar>& terms = avatar) {
        const auto taken = jitter_buffer.offer(time(ms), pose.view(), terms, instant(now_ms));
        return taken ? "none" : name(taken.error());
    }
    void advance(double ms) {
        now_ms = ms;
        jitter_buffer.advance(instant(ms),
                              [&](Instant at, const Samples& samples) { match.apply(at, samples); });
    }
    [[nodiscard]] PoseHead sample(double ms) const {
        return match.history().sample(time(ms).tick(), EntityId{2}).value().head;
    }

    PoseJitterBuffer jitter_buffer{game, match.damage_layer(), Instant{}};
};

PoseHead gone_stale(PoseHead head) {
    head.flags |= pose_flags::stale;
    return head;
}

}  // namespace

TEST_CASE("ticks blend an owner's poses, and hold the last one when it falls silent") {
    Standalone match;
    CHECK(match.offer(40, match.body({0.2, 0, 0})) == "none");
    match.advance(900);
    CHECK(decode(match.sample(10).position).x == Approx(0.05).margin(2e-4));
    CHECK(decode(match.sample(40).position).x == Approx(0.2).margin(2e-4));
    CHECK(match.sample(40).flags == 0);
    CHECK(match.sample(50) == gone_stale(match.sample(40)));
    CHECK(match.sample(900) == gone_stale(match.sample(40)));
    Attack attack = match.attack(900, 900);
    attack.aim = aim_of({0.2, head_height_m, -5}, {0, 0, 1});
    CHECK(match.word_on(attack, PlayerId::host) == "hit");
}

TEST_CASE("a pose that is held until the next one, which nothing blends toward, is stale") {
    Standalone match;
    Pose jumped = match.body({2, 0, 0});
    jumped.head.discontinuity = 1;
    CHECK(match.offer(400, jumped) == "none");
    match.advance(400);
    CHECK(match.sample(390) == gone_stale(match.sample(0)));
    CHECK(match.sample(400).flags == 0);
}

TEST_CASE("a pose that the rig cannot take is refused with its own reason, and changes nothing") {
    Standalone match;
    Pose shrunk = match.body();
    shrunk.head.scale = unit_scale / 2;
    CHECK(match.offer(100, shrunk) == "pose_scale");
    CHECK(match.offer(100, head_at(match.game, 2, {0, 0, 0})) == "pose_rig");
    CHECK(match.offer(100, match.with_hand_moved({0, 0, 0}, {0, 0.05, 0})) == "pose_bone_length");
    CHECK(match.offer(100, match.with_hand_moved({0, 0, 0}, {0, -0.04, 0})) == "pose_bone_length");
    CHECK(match.offer(400, match.with_hand_moved({0, 0, 3}, {0, 0, 3})) == "pose_reach");
    CHECK(match.offer(10, match.with_hand_moved({0, 0, 0.45}, {0, 0, 0.45})) == "pose_joint_speed");
    CHECK(match.offer(100, match.body({1.11, 0, 0})) == "pose_speed");
    Pose teleported = match.body({20, 0, 0});
    teleported.head.discontinuity = 1;
    CHECK(match.offer(100, teleported) == "pose_speed");
    CHECK(match.offer(600, match.body()) == "pose_in_future");
    match.advance(500);
    CHECK(match.sample(500) == gone_stale(match.sample(0)));
    CHECK(std::ranges::equal(match.match.history().sample(Tick{50}, EntityId{2}).value().ends,
                             match.body().ends));
}

TEST_CASE("a sword arm at 30 m/s, a bone shortened by blending and a sprint are plausible") {
    Standalone match;
    CHECK(match.offer(10, match.with_hand_moved({0, 0, 0.3}, {0, 0, 0.3})) == "none");
    CHECK(match.offer(20, match.with_hand_moved({0, 0, 0}, {0, 0.025, 0})) == "none");
    CHECK(match.offer(120, match.body({1.05, 0, 0})) == "none");
}

TEST_CASE("the past cannot be rewritten, and time saved up buys one short dash at most") {
    Standalone match;
    CHECK(match.offer(100, match.body()) == "none");
    CHECK(match.offer(90, match.body({0.5, 0, 0})) == "none");  // Overtaken on the way, and not used.
    match.advance(120);
    CHECK(match.offer(80, match.body({0.5, 0, 0})) == "pose_in_past");
    match.advance(1000);
    CHECK(match.offer(840, match.body()) == "pose_in_past");
    CHECK(match.offer(860, match.body({1, 0, 0})) == "none");
    match.advance(1010);
    CHECK(decode(match.sample(90).position).x == 0);
    CHECK(decode(match.sample(1000).position).x == 0);
    CHECK(decode(match.sample(1010).position).x == 1);
}

TEST_CASE(
    "a player's own body has the token's team, is never invulnerable and rides only what it stands on") {
    Standalone match;
    const Vec3 door_at = GENERATE(Vec3(0, -2.5, -0.05), Vec3(0, 0, 0.5), Vec3(0, 0, -0.05));
    CHECK(match.offer(0, pose_of(match.game, 3, door_rig, {door_at}), std::nullopt) == "none");
    Pose pose = match.body();
    pose.head.team = 7;
    pose.head.parent = EntityId{3};
    pose.head.flags = pose_flags::invulnerable | pose_flags::blocking | pose_flags::stale;
    CHECK(match.offer(10, pose) == "none");
    match.advance(10);
    CHECK(match.sample(10).team == avatar.team);
    CHECK(match.sample(10).flags == pose_flags::blocking);
    CHECK(match.sample(10).parent == (door_at.y < 0 ? EntityId{3} : EntityId::none));
}

TEST_CASE("a rider keeps its parent while it stands where it could have drawn that vehicle") {
    Standalone match;
    const auto [driven_ms, parent] =
        GENERATE(table<int, EntityId>({{300, EntityId{3}}, {800, EntityId::none}}));
    const Rig& vehicle = match.game.rigs[door_rig];
    const double below_m = vehicle.boxes[0].shape.centre.y + vehicle.boxes[0].shape.half_size.y;
    for (int ms = 0; ms <= driven_ms; ms += 50) {
        match.advance(ms);
        REQUIRE(match.offer(ms, pose_of(match.game, 3, door_rig, {{0.008 * ms, -below_m, 0}}),
                            std::nullopt) == "none");
    }
    Pose rider = match.body();
    rider.head.parent = EntityId{3};
    REQUIRE(match.offer(driven_ms + 10, rider) == "none");
    match.advance(driven_ms + 10);
    CHECK(match.sample(driven_ms + 10).parent == parent);
}

TEST_CASE("a new life needs a death and the wait, and until then the body stays dead") {
    Game game = armed_game();
    game.rules.damage.enabled = GENERATE(true, false);
    Standalone match(game);
    Pose reborn = match.body({40, 0, 0});
    reborn.head.life = 1;
    CHECK(match.offer(10, reborn) == "pose_respawn");

    match.advance(100);
    if (game.rules.damage.enabled) {
        match.match.apply(Referee::instant(100), SetHealth{EntityId{2}, 0});
    } else {
        Pose dying = match.body();
        dying.head.flags = pose_flags::dead;
        CHECK(match.offer(100, dying) == "none");
    }
    CHECK(match.offer(150, match.body()) == "none");
    match.advance(2500);
    CHECK(match.sample(2500).flags == (pose_flags::dead | pose_flags::stale));
    CHECK(match.offer(2500, reborn) == "pose_respawn");
    match.advance(3100);
    CHECK(match.offer(3100, reborn) == "none");
    match.advance(3110);
    CHECK((match.sample(3110).flags & pose_flags::dead) == 0);
    CHECK(decode(match.sample(3110).position).x == 40);
}

TEST_CASE("bodies are limited by the game, and can be removed") {
    Game game = armed_game();
    game.rules.max_bodies = 2;
    Standalone match(game);
    CHECK(match.offer(0, head_at(match.game, 3, {0, 0, 0}), std::nullopt) == "none");
    CHECK(match.offer(0, head_at(match.game, 4, {0, 0, 0}), std::nullopt) == "too_many_bodies");
    match.advance(10);
    match.jitter_buffer.remove_if([](EntityId entity) { return entity == EntityId{2}; });
    match.advance(20);
    CHECK(match.match.history().sample_count(Tick{1}) == 2);
    CHECK(match.match.history().sample_count(Tick{2}) == 1);
    CHECK(match.match.history().sample(Tick{2}, EntityId{3}));
}
