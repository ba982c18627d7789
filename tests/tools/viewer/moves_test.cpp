#include "tests/tools/replay/duel.hpp"
#include "tools/viewer/export/match_page.hpp"

using namespace hantei;
using namespace hantei::test;
using namespace hantei::viewer;

TEST_CASE("A page has a path for each hitbox of a move, over its window and with its radius") {
    Duel duel;
    duel.fight();
    const File file = duel.finish();
    auto recording = Recording::open(*ChunkReader::over(file, "match.hrec"));
    const MatchPage page = *collect(*recording, {}, 100'000'000);
    const Sweep& sweep = page.attacks.at(0).sweep;
    REQUIRE(sweep.paths.size() == 2);
    CHECK(sweep.radii_m == std::vector{0.05, 0.03});
    for (const std::size_t index : {0U, 1U}) {
        const Table& path = sweep.paths[index];
        const auto time_s = [&](std::size_t row) { return page.from_s + path.at(row, 0) * time_unit_s; };
        const double from_s = index == 0 ? 1 : 1.2;
        CHECK(time_s(0) == Approx(from_s).margin(1e-4));
        CHECK(time_s(path.rows() - 1) == Approx(from_s + 0.1).margin(1e-4));
        for (std::size_t row = 0; row < path.rows(); ++row) {
            const double x = (20 * (time_s(row) - from_s) - 1) * (index == 0 ? 1 : -1);
            CHECK(path.at(row, 4) * length_unit_m == Approx(x).margin(0.001));
        }
    }
}
