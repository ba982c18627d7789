#include "tests/bench/level_bench.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "tests/bench/bench.hpp"
#include "tests/shared/world/embree_level.hpp"
#include "tests/shared/world/sample_levels.hpp"

namespace hantei::bench {
namespace {

/// Too many for the branch predictor to learn.
constexpr std::size_t rays_per_round = 20'000;

template <typename Caster>
std::size_t count_hits(const Caster& caster, const std::vector<Ray>& rays) {
    std::size_t hits = 0;
    for (const Ray& ray : rays) {
        hits += caster.cast(ray).has_value();
    }
    return hits;
}

void measure(Run& run, const std::string& name, const LevelShapes& shapes) {
    const LevelTimes times = time_level_rays(shapes, run.rounds());
    std::printf("  %s, %zu triangles, %.0f %% of rays hit\n", name.c_str(), shapes.triangles.size(),
                100 * times.hit_share);
    std::printf("    hantei   %8.0f ns %6.2fx\n", times.hantei_ns, times.hantei_ns / times.embree_ns);
    std::printf("    embree   %8.0f ns\n", times.embree_ns);
    run.figures.push_back({{"level_ray_ns", name, "hantei"}, times.hantei_ns});
    run.figures.push_back({{"level_ray_ns", name, "embree"}, times.embree_ns});
    if (!times.agreed) run.failures.push_back("Embree disagrees with Hantei on a ray through the " + name);
}

}  // namespace

LevelTimes time_level_rays(const LevelShapes& shapes, int rounds) {
    const Level level = *Level::from(shapes);
    const test::EmbreeLevel embree(shapes);
    test::Dice dice(1);
    std::vector<Ray> rays(rays_per_round);
    std::generate(rays.begin(), rays.end(), [&] { return test::shot_in(shapes, dice); });
    const bool agreed = std::none_of(rays.begin(), rays.end(), [&](const Ray& ray) {
        return test::compare(level, embree, ray) == test::Agreement::different;
    });

    std::size_t our_hits = 0, their_hits = 0;
    const auto ns =
        race({[&] { our_hits = count_hits(level, rays); }, [&] { their_hits = count_hits(embree, rays); }},
             rounds, rays.size());
    return {ns[0], ns[1], static_cast<double>(our_hits + their_hits) / (2 * rays_per_round), agreed};
}

void level_section(Run& run) {
    std::printf("Closest hit of a ray through a level\n");
    measure(run, "terrain", test::terrain(72));
    const char* data = std::getenv("HANTEI_TEST_DATA");
    if (!data || !*data) return;
    const std::string path = std::string(data) + "/levels/dungeon.obj";
    const LevelShapes dungeon = test::read_obj(path);
    if (dungeon.triangles.empty()) {
        run.failures.push_back("cannot read " + path);
    } else {
        measure(run, "dungeon", dungeon);
    }
}

}  // namespace hantei::bench
