#include "tests/bench/level_bench.hpp"

#include <algorithm>
#include <ctime>

#include "tests/world/embree_level.hpp"
#include "tests/world/sample_levels.hpp"

namespace hantei::bench {
namespace {

/// Too many for the branch predictor to learn.
constexpr std::size_t rays_per_round = 20'000;

struct Round {
    double ns_per_ray;
    std::size_t hits;
};

template <typename Caster>
Round time_round(const Caster& caster, const std::vector<Ray>& rays) {
    std::size_t hits = 0;
    const std::clock_t start = std::clock();
    for (const Ray& ray : rays) {
        hits += caster.cast(ray).has_value();
    }
    const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    return {seconds * 1e9 / static_cast<double>(rays.size()), hits};
}

Round median(std::vector<Round> rounds) {
    std::sort(rounds.begin(), rounds.end(),
              [](const Round& a, const Round& b) { return a.ns_per_ray < b.ns_per_ray; });
    return rounds[rounds.size() / 2];
}

}  // namespace

LevelTimes time_level_rays(const LevelShapes& shapes, std::size_t rounds) {
    const Level level = *Level::from(shapes);
    const test::EmbreeLevel embree(shapes);
    test::Dice dice(1);
    std::vector<Ray> rays(rays_per_round);
    std::generate(rays.begin(), rays.end(), [&] { return test::shot_in(shapes, dice); });
    const bool agreed = std::none_of(rays.begin(), rays.end(), [&](const Ray& ray) {
        return test::compare(level, embree, ray) == test::Agreement::different;
    });

    std::vector<Round> ours, theirs;
    for (std::size_t round = 0; round < rounds; ++round) {
        ours.push_back(time_round(level, rays));
        theirs.push_back(time_round(embree, rays));
    }
    const Round typical = median(ours);
    return {typical.ns_per_ray, median(theirs).ns_per_ray, static_cast<double>(typical.hits) / rays_per_round,
            agreed};
}

}  // namespace hantei::bench
