#include "tests/bench/load/script.hpp"

#include "client-sim/motion/puppet.hpp"
#include "client-sim/motion/walker.hpp"
#include "games/builtin.hpp"
#include "shared/formats/game_file/game_file.hpp"
#include "shared/rig/skeleton.hpp"

namespace hantei::bench {
namespace {

constexpr std::int64_t frame_count = 256;
constexpr Vec3 eye_to_chest{0, -0.4, 0};
constexpr double aim_error_m = 0.4;

Pose pose_of(std::size_t player, const sim::Stride& stride, const sim::Puppet& puppet, const Game& game) {
    std::vector<sim::Ends> placed;
    puppet.pose(stance_of(stride.gait), placed);
    std::vector<CapsuleEnds> ends;
    ends.reserve(placed.size());
    for (const auto& [a, b] : placed) {
        ends.push_back({a, b});
    }
    const sim::Rotation turn = sim::about_y(stride.yaw);
    const PoseHead state{.entity = EntityId{static_cast<std::uint32_t>(player + 1)}, .weapons = ~0U};
    return *quantise(state, {stride.position, {turn.x, turn.y, turn.z, turn.w}}, ends, game.rigs);
}

/// Outside the arena's walls, where nothing hides one body from another.
Vec3 place_in_crowd(std::size_t player, std::size_t players) {
    constexpr std::size_t abreast = 8;
    if (player + 1 == players) return {100, 0, 50};
    const std::size_t row = player / abreast;
    return {100.0 + static_cast<double>(player % abreast), 0, 100.0 + static_cast<double>(row)};
}

}  // namespace

Script::Script(std::size_t players, Scene scene, std::shared_ptr<const Game> game)
    : game_(game ? std::move(game) : std::make_shared<const Game>(*decode_game(builtin_game_file()))),
      players_(players),
      scene_(scene),
      frames_(frame_count) {
    const Rig& rig = game_->rigs[0];
    const sim::Puppet puppet(rig);
    const sim::Ground ground(game_->level, std::nullopt, puppet.height_m());
    std::vector<sim::Walker> walkers;
    walkers.reserve(players);
    for (std::size_t player = 0; player < players; ++player) {
        walkers.emplace_back(ground, puppet.height_m(), rig.limits.speed_mps, sim::Dice(player));
    }
    for (Frame& frame : frames_) {
        for (std::size_t player = 0; player < players; ++player) {
            walkers[player].step(game_->rules.time.tick_rate.seconds(Duration::ticks(1)));
            sim::Stride stride = walkers[player].stride();
            if (scene == Scene::burning_crowd) stride.position = place_in_crowd(player, players);
            const Pose pose = pose_of(player, stride, puppet, *game_);
            frame.heads.push_back(pose.head);
            frame.values.insert(frame.values.end(), pose.ends.begin(), pose.ends.end());
            const Pose judged = with_ends(pose.view(), rig);
            frame.eyes.push_back(Body(rig, judged.view(), judged.view(), 0).eye());
        }
    }
}

std::uint8_t Script::weapon_of(PlayerId player) const {
    const bool burns = scene_ == Scene::burning_crowd && static_cast<std::size_t>(player) < players_;
    const auto weapon = std::ranges::find(game_->weapons, burns ? "fire" : "rifle", &Weapon::name);
    return static_cast<std::uint8_t>(weapon - game_->weapons.begin());
}

const Script::Frame& Script::frame(Tick tick) const {
    const std::int64_t at = tick.number % (2 * frame_count);
    return frames_[std::min(at, 2 * frame_count - 1 - at)];
}

Aim Script::aim(PlayerId player, Tick fire, Tick view, sim::Dice& dice) const {
    const std::size_t own = static_cast<std::size_t>(player) - 1;
    const Vec3 origin = frame(fire).eyes[own];
    const Vec3 chest = frame(view).eyes[(own + 1 + dice.index(players_ - 1)) % players_] + eye_to_chest;
    const Vec3 error = Vec3{dice.between(-1, 1), dice.between(-1, 1), dice.between(-1, 1)} * aim_error_m;
    return {quantise_point(origin).value(), quantise_direction(chest + error - origin).value()};
}

}  // namespace hantei::bench
