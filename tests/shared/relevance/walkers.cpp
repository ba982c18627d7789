#include "tests/shared/relevance/walkers.hpp"

#include "tests/shared/world/embree_level.hpp"
#include "tests/support/scene.hpp"

namespace hantei::test {
namespace {

constexpr Vec3 up{0, 1, 0};
constexpr double stride_m = 6.0 / walker_hz, step_up_m = 0.5, body_radius_m = 0.35, headroom_m = 1.9;
/// A jump takes this many snapshots, and is this high.
constexpr int jump_snapshots = 22;
constexpr double jump_m = 1;

Vec3 heading_of(double degrees) {
    return basis_of(yaw(degrees)).z;
}

/// The floor within a step of the point, if there is room to stand on it.
std::optional<Vec3> footing(const EmbreeLevel& level, const Vec3& point) {
    const Ray down{point + up * step_up_m, -up, 2 * step_up_m};
    const auto floor = level.cast(down);
    if (!floor) return std::nullopt;
    const Vec3 root = down.at(floor->distance);
    if (level.cast({root + up * 0.05, up, headroom_m})) return std::nullopt;
    for (int degrees = 0; degrees < 360; degrees += 45) {
        for (const double height_m : {0.7, 1.7}) {
            if (level.cast({root + up * height_m, heading_of(degrees), body_radius_m})) return std::nullopt;
        }
    }
    return root;
}

/// Spread evenly over the area of the floors that are at least 2 m across.
Vec3 spawn_point(const LevelShapes& shapes, const EmbreeLevel& level, const Habits& habits, Dice& dice) {
    std::vector<double> areas;
    for (PrimitiveId id = shapes.first_triangle(); id < shapes.primitive_count(); ++id) {
        const auto [a, b, c] = shapes.triangle(id);
        const Vec3 normal = cross(b - a, c - a);
        areas.push_back((areas.empty() ? 0 : areas.back()) +
                        (normal.y > 0.8 * length(normal) ? normal.y : 0));
    }
    for (int attempt = 0; attempt < 10'000; ++attempt) {
        const auto index = std::ranges::lower_bound(areas, dice.between(0, areas.back())) - areas.begin();
        const auto [a, b, c] = shapes.triangle(shapes.first_triangle() + static_cast<PrimitiveId>(index));
        const Vec3 on_edge = lerp(b, c, dice.between(0, 1));
        const Vec3 point = lerp(a, on_edge, std::sqrt(dice.between(0, 1)));
        const auto has_room = [&](double degrees) {
            return footing(level, point + heading_of(degrees)).has_value();
        };
        const auto is_walled = [&](double degrees) {
            return level.cast({point + up, heading_of(degrees), 100}).has_value();
        };
        if (habits.starts_indoors &&
            !std::ranges::all_of(std::array{0, 45, 90, 135, 180, 225, 270, 315}, is_walled))
            continue;
        if (footing(level, point) && std::ranges::all_of(std::array{0, 90, 180, 270}, has_room)) return point;
    }
    throw std::runtime_error("the level has no floor to stand on");
}

}  // namespace

Walks walk(const LevelShapes& shapes, std::size_t walkers, std::size_t snapshots, const Habits& habits,
           Dice& dice) {
    const EmbreeLevel level(shapes);
    Walks walks(snapshots);
    for (std::size_t walker = 0; walker < walkers; ++walker) {
        Vec3 root = spawn_point(shapes, level, habits, dice);
        double degrees = dice.between(0, 360);
        int jump = 0;
        for (std::vector<Transform>& roots : walks) {
            if (dice.one_in(2 * walker_hz)) degrees = dice.between(0, 360);
            for (int attempt = 1; attempt <= 12; ++attempt) {
                if (const auto next = footing(level, root + heading_of(degrees) * stride_m)) {
                    root = *next;
                    break;
                }
                degrees += dice.between(-30, 30) * attempt;
            }
            if (jump > 0 || (habits.jumps && dice.one_in(3 * walker_hz))) jump = (jump + 1) % jump_snapshots;
            const double phase = static_cast<double>(jump) / jump_snapshots;
            roots.push_back({root + up * (4 * jump_m * phase * (1 - phase)), yaw(degrees)});
        }
    }
    return walks;
}

Game walker_game(LevelShapes shapes, std::size_t walkers) {
    Game game = small_game(walker_hz);
    game.rules.max_players = game.rules.max_bodies = static_cast<std::uint32_t>(walkers);
    game.level = *Level::from(std::move(shapes));
    return game;
}

WalkerMatch::WalkerMatch(const Game& game, std::size_t walkers)
    : game_(game),
      history_(history_of(game)),
      relevance_(game),
      sent_(walkers, std::vector<std::uint64_t>(RingSet::words_for(game.rules.max_bodies))) {
    relevance_.reserve();
    for (std::uint32_t number = 1; number <= walkers; ++number) {
        viewers_.emplace_back(game);
        players_.push_back({.player = PlayerId{number}, .entities = {{number, 1}}});
    }
}

void WalkerMatch::store(std::span<const Transform> roots) {
    tick_ = tick_ + 1;
    std::uint32_t entity = 0;
    for (const Transform& root : roots) {
        test::store(history_, tick_.number, pose_of(game_, ++entity, humanoid_rig, root));
    }
    history_.close(tick_);
}

void WalkerMatch::decide() {
    relevance_.begin_snapshot(history_, tick_);
    for (std::size_t i = 0; i < viewers_.size(); ++i) {
        relevance_.decide(viewers_[i], players_[i], walker_rtt, RingSet(sent_[i]));
    }
}

bool WalkerMatch::is_sent(std::size_t viewer, std::size_t target) {
    return RingSet(sent_[viewer]).has(*history_.ring_of(EntityId{static_cast<std::uint32_t>(target + 1)}));
}

}  // namespace hantei::test
