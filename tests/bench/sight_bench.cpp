#include <cstdio>
#include <cstdlib>

#include "base/os/cpu_time.hpp"
#include "tests/bench/bench.hpp"
#include "tests/shared/relevance/walkers.hpp"

namespace hantei::bench {
namespace {

/// Copies of a level lie this far apart, which is beyond `near_m`.
constexpr double spacing_m = 400, near_m = 100;

/// The level and its walkers, repeated along +X.
void repeat(LevelShapes& shapes, test::Walks& walks, std::size_t copies) {
    const LevelShapes original = shapes;
    const std::size_t walkers = walks[0].size();
    for (std::size_t copy = 1; copy < copies; ++copy) {
        const Vec3 shift{spacing_m * static_cast<double>(copy), 0, 0};
        for (PrimitiveId id = original.first_triangle(); id < original.primitive_count(); ++id) {
            const auto [a, b, c] = original.triangle(id);
            test::add_triangle(shapes, {a + shift, b + shift, c + shift});
        }
        for (std::vector<Transform>& roots : walks) {
            for (std::size_t walker = 0; walker < walkers; ++walker) {
                roots.push_back({roots[walker].position + shift, roots[walker].rotation});
            }
        }
    }
}

/// Prints the mean CPU time of all of a snapshot's decisions, and the longest, which is usually the first.
void measure(Run& run, const std::string& level, LevelShapes shapes, std::size_t per_copy,
             std::size_t copies) {
    test::Dice dice(per_copy);
    // Fewer players walk for longer, so that they meet in as many places.
    const std::size_t snapshots = test::walker_hz * (run.quick ? 128 : 640) / per_copy;
    test::Walks walks = test::walk(shapes, per_copy, snapshots, {.starts_indoors = level == "dungeon"}, dice);
    repeat(shapes, walks, copies);
    const std::size_t players = per_copy * copies;
    Game game = test::walker_game(std::move(shapes), players);
    if (copies > 1) game.rules.snapshots.distance_m = near_m;

    test::WalkerMatch match(game, players);
    std::size_t hidden = 0;
    Nanos total{0}, longest{0};
    for (const std::vector<Transform>& roots : walks) {
        match.store(roots);
        const Nanos start = cpu_time();
        match.decide();
        const Nanos spent = cpu_time() - start;
        total += spent;
        longest = std::max(longest, spent);
        for (std::size_t pair = 0; pair < players * per_copy; ++pair) {
            const std::size_t viewer = pair / per_copy;
            hidden += match.is_sent(viewer, viewer / per_copy * per_copy + pair % per_copy) ? 0 : 1;
        }
    }
    const double snapshot_ns = static_cast<double>(total.count()) / static_cast<double>(snapshots);
    const double player_ns = snapshot_ns / static_cast<double>(players);
    const double pair_ns = player_ns / static_cast<double>(per_copy - 1);
    const std::string row = std::to_string(per_copy) + (copies > 1 ? "x" + std::to_string(copies) : "");
    std::printf(
        "    %-8s %6s players %8.1f us a player %7.0f ns a near pair %7.2f ms a second %7.2f ms at most "
        "%5.1f %% hidden\n",
        level.c_str(), row.c_str(), player_ns / 1e3, pair_ns, snapshot_ns * test::walker_hz / 1e6,
        static_cast<double>(longest.count()) / 1e6,
        100 * static_cast<double>(hidden) / static_cast<double>(snapshots * players * (per_copy - 1)));
    run.figures.push_back({{"sight_ns", level, row, "player"}, player_ns});
    run.figures.push_back({{"sight_ns", level, row, "pair"}, pair_ns});
}

}  // namespace

void sight_section(Run& run) {
    std::printf(
        "Deciding by sight what one snapshot tells each player (10x4: four groups of 10, far apart)\n");
    const char* data = std::getenv("HANTEI_TEST_DATA");
    const bool has_data = data && *data;
    const std::string path = has_data ? std::string(data) + "/levels/dungeon.obj" : "";
    const LevelShapes shapes = has_data ? test::read_obj(path) : test::terrain(72);
    if (shapes.triangles.empty()) throw std::runtime_error("cannot read " + path);
    for (const auto& [per_copy, copies] : {std::pair{10, 1}, {32, 1}, {64, 1}, {10, 4}, {10, 16}}) {
        measure(run, has_data ? "dungeon" : "terrain", shapes, per_copy, copies);
    }
}

}  // namespace hantei::bench
