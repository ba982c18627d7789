#include <cstdio>
#include <cstring>

#include "tests/bench/arena.hpp"
#include "tests/bench/bench.hpp"

namespace hantei::bench {

void store_section(Run& run) {
    constexpr std::size_t players = 64, ticks_per_round = 512;
    const Game game = arena_game(players);
    const Arena arena(game, 0, 1);
    std::vector<PoseView> poses;
    arena.history.for_each_sample(Tick{0}, [&](const PoseView& pose) { poses.push_back(pose); });

    const HistoryShape shape = history_shape(game.rules);
    History history(game.rigs, shape);
    Tick tick;
    std::size_t refused = 0;
    const auto store = [&] {
        for (std::size_t i = 0; i < ticks_per_round; ++i, tick = tick + 1) {
            for (const PoseView& pose : poses) {
                refused += !history.store(tick, pose);
            }
        }
    };

    const std::size_t sample_bytes = sizeof(PoseHead) + poses[0].ends.size_bytes();
    std::vector<std::byte> rings(players * shape.ticks * sample_bytes);
    const auto copy = [&] {
        for (std::size_t i = 0; i < ticks_per_round; ++i) {
            std::byte* sample = &rings[i % shape.ticks * sample_bytes];
            for (std::size_t player = 0; player < players; ++player) {
                std::byte* to = sample + player * shape.ticks * sample_bytes;
                std::memcpy(to, &poses[player].head, sizeof(PoseHead));
                std::memcpy(to + sizeof(PoseHead), poses[player].ends.data(),
                            poses[player].ends.size_bytes());
            }
        }
    };

    const std::vector<double> ns = race({store, copy}, run.rounds(), players * ticks_per_round);
    std::printf("Storing a pose from the wire, with its checks and its bounds\n");
    std::printf("    hantei   %8.1f ns %6.2fx a copy of its bytes into the same ring (%.1f ns)\n", ns[0],
                ns[0] / ns[1], ns[1]);
    run.figures.push_back({{"store_ns", "hantei"}, ns[0]});
    run.figures.push_back({{"store_ns", "copy"}, ns[1]});
    if (refused > 0) run.failures.emplace_back("the history refused a valid pose");
}

}  // namespace hantei::bench
