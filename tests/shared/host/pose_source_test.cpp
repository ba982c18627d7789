#include "shared/host/pose_source.hpp"

#include "tests/support/dice.hpp"
#include "tests/support/referee.hpp"

using namespace hantei;
using namespace hantei::test;

TEST_CASE("the pose source takes exactly the poses that a history would") {
    Game game = small_game();
    game.rules.max_bodies = 6;
    game.rules.time.history = Millis(50);
    Dice dice(GENERATE(range(1, 4)));
    PoseSource source(game);
    History history = history_of(game);
    int refused = 0;
    for (Tick tick{0}; tick < Tick{2000}; tick = tick + 1 + static_cast<std::int64_t>(dice.between(0, 3))) {
        REQUIRE(source.open_tick(tick));
        for (int count = static_cast<int>(dice.between(0, 4)); count > 0; --count) {
            const Pose pose = head_at(game, static_cast<std::uint32_t>(dice.between(1, 12)), {0, 0, 0});
            const auto added = source.add(pose.view());
            const auto stored = history.store(tick, pose.view());
            REQUIRE(std::string(added ? "" : added.error().message) ==
                    (stored ? "" : describe(stored.error())));
            refused += added ? 0 : 1;
        }
        history.close(tick);
        REQUIRE(source.close_tick(Referee::instant(static_cast<double>(tick.number) * 10))->roster_size ==
                history.sample_count(tick));
    }
    CHECK(refused > 50);
}
