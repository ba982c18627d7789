#include "tests/bench/arena.hpp"

#include <numbers>

#include "tests/support/dice.hpp"
#include "tests/support/scene.hpp"

namespace hantei::bench {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;
constexpr double max_rewind_s = 0.2;

using test::Dice;

struct Runner {
    Vec3 position;
    double heading, turn_rate, speed_mps, phase;
};

/// Swings each arm about its shoulder and each leg about its hip.
std::vector<CapsuleEnds> run_cycle(const Rig& rig, double phase) {
    std::vector<CapsuleEnds> ends;
    for (const RigCapsule& capsule : rig.capsules) {
        const bool is_leg = std::abs(capsule.a.x) < 0.2 && capsule.a.y < 0.95;
        const double side = (capsule.a.x > 0) == is_leg ? 1 : -1;
        const double angle = capsule.group == test::limb_group ? 0.7 * side * std::sin(phase) : 0;
        const double pivot = is_leg ? 0.93 : 1.45;
        const auto swung = [&](const Vec3& end) {
            const double drop = end.y - pivot;
            return Vec3{end.x,
                        pivot + drop * std::cos(angle) - end.z * std::sin(angle) + 0.03 * std::cos(2 * phase),
                        drop * std::sin(angle) + end.z * std::cos(angle)};
        };
        ends.push_back({swung(capsule.a), swung(capsule.b)});
    }
    return ends;
}

FloatPose to_floats(const Pose& pose, const Rig& rig) {
    const Quat turn = decode(pose.head.rotation);
    FloatPose floats{decode(pose.head.position), glm::vec4(turn.x, turn.y, turn.z, turn.w), {}};
    for (std::size_t i = 0; i < capsules_per_player; ++i) {
        const CapsuleEnds ends = decode_ends(pose.view(), rig, i);
        floats.ends[i] = {ends.a, ends.b};
    }
    return floats;
}

/// Runners never tilt, so a sphere straight above the root serves at every heading.
glm::vec4 sphere_around(const FloatPose& pose, const Rig& rig) {
    const Vec3 centre{0, 0.9, 0};
    double radius = 0;
    for (std::size_t i = 0; i < capsules_per_player; ++i) {
        for (const glm::vec3& end : pose.ends[i]) {
            radius = std::max(radius, length(Vec3(end) - centre) + rig.capsules[i].radius_m);
        }
    }
    return {pose.position + glm::vec3(centre), static_cast<float>(radius)};
}

void play(Arena& arena, Dice& dice) {
    const Rig& rig = arena.game->rigs[0];
    const double side_m = 100 * std::sqrt(static_cast<double>(arena.players) / 100);
    std::vector<Runner> runners;
    runners.reserve(arena.players);
    for (std::size_t i = 0; i < arena.players; ++i) {
        runners.push_back({{dice.between(0, side_m), 0, dice.between(0, side_m)},
                           dice.between(0, full_turn),
                           dice.between(-2, 2),
                           dice.between(4, 7),
                           dice.between(0, full_turn)});
    }
    constexpr double step_s = 1.0 / arena_tick_hz;
    for (std::int64_t tick = 0; tick < std::int64_t{arena_ticks}; ++tick) {
        std::uint32_t entity = 0;
        for (Runner& runner : runners) {
            runner.heading += runner.turn_rate * step_s;
            runner.phase += 1.5 * full_turn * step_s;
            runner.position +=
                Vec3{std::sin(runner.heading), 0, std::cos(runner.heading)} * runner.speed_mps * step_s;
            const Transform root{runner.position, test::yaw(runner.heading * 360 / full_turn)};
            const Pose pose = test::pose_of(*arena.game, ++entity, 0, root, run_cycle(rig, runner.phase));
            test::store(arena.history, tick, pose);
            arena.poses.push_back(to_floats(pose, rig));
            arena.spheres.push_back(sphere_around(arena.poses.back(), rig));
        }
        arena.history.close(Tick{tick});
    }
}

ArenaShot make_shot(const Arena& arena, Dice& dice) {
    const double rewind_ticks = dice.between(0, max_rewind_s) * arena_tick_hz;
    const MatchTime time = test::time_at(arena_ticks - 1, -rewind_ticks) - Duration{1};
    const EntityId victim{dice.below(arena.players) + 1};
    const Body body = arena.history.rewind(victim, {time, {0, 1}, {}}).value();
    const Capsule bone = body.capsule(dice.below(capsules_per_player));

    const double bearing = dice.between(0, full_turn);
    const Vec3 away{std::sin(bearing), 0, std::cos(bearing)};
    const Vec3 origin = body.position() + away * dice.between(3, 60) + Vec3{0, test::head_height_m, 0};
    Vec3 target = lerp(bone.a, bone.b, dice.between(0, 1));
    if (dice.below(2) == 0) {
        target = body.position() + Vec3{0, target.y, 0} +
                 Vec3{away.z, 0, -away.x} * dice.between(0.4, 1) * (dice.below(2) == 0 ? 1.0 : -1.0);
    }
    const Aim aim = test::aim_of(origin, target - origin);
    const auto fraction =
        static_cast<float>((time - MatchTime::at(time.tick())).fractions) / fractions_per_tick;
    return {time,
            aim,
            static_cast<std::uint32_t>(time.tick().number),
            fraction,
            decode(aim.origin),
            decode(aim.direction)};
}

}  // namespace

Game arena_game(std::size_t players) {
    Game game = test::small_game(arena_tick_hz);
    game.rules.max_bodies = static_cast<std::uint32_t>(players);
    game.rigs = {test::humanoid()};
    // Not every peer takes a capsule without length.
    game.rigs[0].capsules[0].a.y -= 0.03;
    game.weapons[0].kind = RayWeapon{.range_m = shot_range_m};
    return game;
}

Arena::Arena(const Game& rules, std::size_t shot_count, std::uint64_t seed)
    : game(&rules), players(rules.rules.max_bodies), history(test::history_of(rules)) {
    for (std::size_t i = 0; i < capsules_per_player; ++i) {
        radii[i] = static_cast<float>(rules.rigs[0].capsules[i].radius_m);
    }
    Dice dice(seed);
    play(*this, dice);
    while (shots.size() < shot_count) {
        shots.push_back(make_shot(*this, dice));
    }
}

}  // namespace hantei::bench
