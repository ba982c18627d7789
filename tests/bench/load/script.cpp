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

constexpr std::size_t mixed_ai_bodies = 100, mixed_crates = 200;
/// All that a player can hold.
constexpr std::array mixed_weapons{"rifle", "shotgun", "rocket", "grenade", "sword",
                                   "fire",  "sniper",  "frag",   "bow",     "greatsword"};

template <typename Named>
std::size_t index_of(const std::vector<Named>& list, std::string_view name) {
    return static_cast<std::size_t>(std::ranges::find(list, name, &Named::name) - list.begin());
}

PoseHead head_of(std::size_t body, std::size_t rig) {
    return {.entity = EntityId{static_cast<std::uint32_t>(body + 1)},
            .weapons = ~0U,
            .rig = static_cast<std::uint8_t>(rig)};
}

/// As the library takes it from a game that gives its bones.
Pose pose_of(std::size_t body, const sim::Stride& stride, const sim::Puppet& puppet, const Game& game) {
    std::vector<sim::Ends> placed;
    std::vector<BoneTransform> bones;
    puppet.pose(stance_of(stride.gait), placed, &bones);
    std::vector<CapsuleEnds> ends;
    ends.reserve(placed.size());
    for (const auto& [a, b] : placed) {
        ends.push_back({a, b});
    }
    const sim::Rotation turn = sim::about_y(stride.yaw);
    Pose pose =
        *quantise(head_of(body, 0), {stride.position, {turn.x, turn.y, turn.z, turn.w}}, ends, game.rigs);
    set_bones(pose, puppet.rig(), bones);
    return pose;
}

/// Outside the arena's walls, where nothing hides one body from another.
Vec3 place_in_crowd(std::size_t player, std::size_t players) {
    constexpr std::size_t abreast = 8;
    if (player + 1 == players) return {100, 0, 50};
    const std::size_t row = player / abreast;
    return {100.0 + static_cast<double>(player % abreast), 0, 100.0 + static_cast<double>(row)};
}

}  // namespace

std::shared_ptr<const Game> builtin_game_with(RelevanceRule rule, const std::optional<LevelShapes>& level) {
    Game game = *decode_game(builtin_game_file());
    game.rules.snapshots.relevance = rule;
    if (level) game.level = *Level::from(*level);
    return std::make_shared<const Game>(*decode_game(encode_game(game)));
}

Script::Script(std::size_t players, Scene scene, std::shared_ptr<const Game> game)
    : game_(game ? std::move(game) : builtin_game_with(RelevanceRule::everyone)),
      players_(players),
      scene_(scene),
      frames_(frame_count),
      props_(game_->rigs, history_shape(game_->rules)) {
    const Rig& rig = game_->rigs[0];
    const sim::Puppet puppet(rig);
    const sim::Ground ground(game_->level, std::nullopt, puppet.height_m());
    std::vector<sim::Walker> walkers;
    const std::size_t bodies = players + (scene == Scene::mixed ? mixed_ai_bodies : 0);
    walkers.reserve(bodies);
    for (std::size_t body = 0; body < bodies; ++body) {
        walkers.emplace_back(ground, puppet.height_m(), rig.limits.speed_mps, sim::Dice(body));
    }
    sim::Dice dice(bodies);
    if (scene == Scene::mixed) props_.restart(1);
    for (std::size_t crate = 0; scene == Scene::mixed && crate < mixed_crates; ++crate) {
        const Pose pose = *quantise(head_of(bodies + crate, index_of(game_->rigs, "crate")),
                                    {ground.spawn_point(dice)}, {}, game_->rigs);
        if (!props_.set(Tick{0}, pose.view()))
            throw std::runtime_error("the game has no room for the crates");
    }
    for (Frame& frame : frames_) {
        for (std::size_t body = 0; body < bodies; ++body) {
            walkers[body].step(game_->rules.time.tick_rate.seconds(Duration::ticks(1)));
            sim::Stride stride = walkers[body].stride();
            if (scene == Scene::burning_crowd) stride.position = place_in_crowd(body, players);
            const Pose pose = pose_of(body, stride, puppet, *game_);
            frame.heads.push_back(pose.head);
            frame.values.insert(frame.values.end(), pose.ends.begin(), pose.ends.end());
            const Pose judged = with_ends(pose.view(), rig);
            frame.eyes.push_back(Body(rig, judged.view(), judged.view(), 0).eye());
        }
    }
}

WeaponIndex Script::weapon_of(PlayerId player) const {
    const auto number = static_cast<std::size_t>(player);
    const char* name = scene_ == Scene::burning_crowd && number < players_ ? "fire" : "rifle";
    if (scene_ == Scene::mixed) name = mixed_weapons[(number - 1) % mixed_weapons.size()];
    return static_cast<WeaponIndex>(index_of(game_->weapons, name));
}

const Script::Frame& Script::frame(Tick tick) const {
    const std::int64_t at = tick.number % (2 * frame_count);
    return frames_[std::min(at, 2 * frame_count - 1 - at)];
}

Aim Script::aim(PlayerId player, Tick fire, Tick view, sim::Dice& dice) const {
    const std::size_t own = static_cast<std::size_t>(player) - 1;
    const std::size_t bodies = frame(view).eyes.size();
    const Vec3 origin = frame(fire).eyes[own];
    const Vec3 chest = frame(view).eyes[(own + 1 + dice.index(bodies - 1)) % bodies] + eye_to_chest;
    const Vec3 error = Vec3{dice.between(-1, 1), dice.between(-1, 1), dice.between(-1, 1)} * aim_error_m;
    return {quantise_point(origin).value(), quantise_direction(chest + error - origin).value()};
}

}  // namespace hantei::bench
