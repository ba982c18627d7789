#pragma once

#include <stdexcept>

#include "shared/game/game.hpp"
#include "shared/geometry/trig.hpp"
#include "shared/judge/attack.hpp"
#include "shared/judge/attacker.hpp"

// A small game, and builders of poses and attacks in it. A builder throws on a value that the product
// refuses.

namespace hantei::test {

// Indexes into `small_game`.
inline constexpr std::uint8_t head_rig = 0, humanoid_rig = 1, door_rig = 2;
inline constexpr std::uint8_t head_group = 0, torso_group = 1, limb_group = 2;
inline constexpr std::uint8_t stone = 0, wood = 1;
inline constexpr std::uint8_t rifle = 0;
inline constexpr LayerMask damage_layer = 1;

/// Of the head of both rigs that have one.
inline constexpr double head_height_m = 1.7;

[[nodiscard]] inline Rig rig_of(std::string name, std::vector<RigCapsule> capsules) {
    const auto count = static_cast<std::uint8_t>(capsules.size());
    return {std::move(name), std::move(capsules), {{"damage", 0, count}}};
}

[[nodiscard]] inline RigCapsule bone(std::string name, std::uint8_t group, double radius_m, Vec3 a, Vec3 b) {
    return {std::move(name), radius_m, group, damage_layer, a, b};
}

/// A sphere of radius 0.1.
[[nodiscard]] inline RigCapsule head_bone() {
    return bone("head", head_group, 0.1, {0, head_height_m, 0}, {0, head_height_m, 0});
}

/// 19 capsules: the head, four of the torso, then seven for each side.
[[nodiscard]] inline Rig humanoid() {
    std::vector<RigCapsule> capsules{head_bone(), bone("neck", torso_group, 0.06, {0, 1.5, 0}, {0, 1.6, 0}),
                                     bone("chest", torso_group, 0.14, {-0.06, 1.36, 0}, {0.06, 1.36, 0}),
                                     bone("belly", torso_group, 0.13, {-0.04, 1.16, 0}, {0.04, 1.16, 0}),
                                     bone("pelvis", torso_group, 0.13, {-0.06, 0.98, 0}, {0.06, 0.98, 0})};
    for (const double side : {1.0, -1.0}) {
        const auto limb = [&](const char* name, double radius_m, Vec3 a, Vec3 b) {
            const Vec3 mirror{side, 1, 1};
            capsules.push_back(bone(std::string(side > 0 ? "left_" : "right_") + name, limb_group, radius_m,
                                    a * mirror, b * mirror));
        };
        limb("shoulder", 0.06, {0.08, 1.47, 0}, {0.22, 1.45, 0});
        limb("upper_arm", 0.05, {0.22, 1.45, 0}, {0.27, 1.16, 0});
        limb("forearm", 0.04, {0.27, 1.16, 0}, {0.29, 0.9, 0});
        limb("hand", 0.04, {0.29, 0.9, 0}, {0.29, 0.8, 0});
        limb("thigh", 0.08, {0.1, 0.93, 0}, {0.11, 0.51, 0});
        limb("shin", 0.06, {0.11, 0.51, 0}, {0.11, 0.09, 0});
        limb("foot", 0.045, {0.11, 0.05, 0}, {0.11, 0.05, 0.17});
    }
    return rig_of("humanoid", std::move(capsules));
}

/// A wooden leaf 2 m wide, 2.5 m high and 0.1 m thick. It stands on its root, with its front face at z 0.
[[nodiscard]] inline Rig door() {
    return {"door", {}, {}, {{{{0, 1.25, 0.05}, {}, {1, 1.25, 0.05}}, wood}}};
}

/// Default rules at `tick_hz`, with every tick a snapshot, and no level. The rifle does 25 every 100 ms.
[[nodiscard]] inline Game small_game(std::int64_t tick_hz = 100) {
    Game game;
    game.name = "small";
    game.rules.time.tick_rate = {tick_hz};
    game.rules.time.snapshot_hz = tick_hz;
    game.layers = {"damage"};
    game.groups = {{"head", 4}, {"torso", 1}, {"limb", 0.5}};
    game.materials = {{"stone", std::nullopt}, {"wood", 1.0}};
    game.cooldown_groups = {"rifle"};
    game.rigs = {rig_of("head", {head_bone()}), humanoid(), door()};
    game.weapons = {{"rifle", 0, Millis{100}, damage_layer, 25, {}, RayWeapon{}}};
    return game;
}

/// The game must outlive it.
[[nodiscard]] inline History history_of(const Game& game) {
    return {game.rigs, history_shape(game.rules)};
}

/// Anticlockwise seen from above.
[[nodiscard]] inline Quat yaw(double degrees) {
    const SinCos half = sin_cos_degrees(degrees / 2);
    return {0, half.sin, 0, half.cos};
}

/// A live body that holds every weapon. Without `ends` it is at rest.
[[nodiscard]] inline Pose pose_of(const Game& game, std::uint32_t entity, std::uint8_t rig,
                                  const Transform& root, std::span<const CapsuleEnds> ends = {}) {
    const PoseHead state{.entity = EntityId{entity}, .weapons = ~std::uint32_t{0}, .rig = rig};
    const auto pose = quantise(state, root, ends, game.rigs);
    if (!pose) throw std::invalid_argument(describe(pose.error()));
    return *pose;
}

[[nodiscard]] inline Pose head_at(const Game& game, std::uint32_t entity, const Vec3& root) {
    return pose_of(game, entity, head_rig, {root});
}

inline void store(History& history, std::int64_t tick, const Pose& pose) {
    const auto stored = history.store(Tick{tick}, pose.view());
    if (!stored) throw std::invalid_argument(describe(stored.error()));
}

/// Stores all the bodies of one tick and closes it.
inline void store_tick(History& history, std::int64_t tick, std::initializer_list<Pose> poses) {
    for (const Pose& pose : poses) {
        store(history, tick, pose);
    }
    history.close(Tick{tick});
}

[[nodiscard]] inline MatchTime time_at(std::int64_t tick, double fraction = 0) {
    return MatchTime::at(Tick{tick}) + Duration{round_to<std::int64_t>(fraction * fractions_per_tick)};
}

/// Blends the tick with the next; at a fraction of zero, holds it.
[[nodiscard]] inline View view_at(std::int64_t tick, double fraction = 0) {
    return {time_at(tick, fraction), {0, fraction > 0 ? std::uint8_t{1} : std::uint8_t{0}}, {}};
}

[[nodiscard]] inline Aim aim_of(const Vec3& origin, const Vec3& direction) {
    return {quantise_point(origin).value(), quantise_direction(direction).value()};
}

/// Attack number 1 of entity `attacker` in epoch 1, fired at its view's time.
[[nodiscard]] inline Attack attack_of(const View& view, const Vec3& origin, const Vec3& direction = {0, 0, 1},
                                      std::uint8_t weapon = rifle, std::uint32_t attacker = 100) {
    Attack attack;
    attack.number = 1;
    attack.attacker = EntityId{attacker};
    attack.weapon = weapon;
    attack.epoch = Epoch{1};
    attack.fire = view.time;
    attack.view = view;
    attack.aim = aim_of(origin, direction);
    return attack;
}

/// The attacker as it is in the first tick of the attack's view. One that is not there has no team.
[[nodiscard]] inline Attacker attacker_of(const Attack& attack, const History& history) {
    const Tick tick = attack.view.placement.from(attack.view.time);
    const auto sample = history.sample(tick, attack.attacker);
    return sample ? attacker_at(sample->head, tick, history) : Attacker{attack.attacker};
}

}  // namespace hantei::test
