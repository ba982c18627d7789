#include <cstdio>

#include "shared/host/host.hpp"
#include "tests/bench/arena.hpp"
#include "tests/bench/bench.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/parts.hpp"

namespace hantei::bench {
namespace {

constexpr std::size_t players = 64, prop_count = 2000, shot_count = 2048, ticks_per_round = 256;
/// The players run in a square of 80 m from the origin, and shoot from up to 60 m outside it.
constexpr double level_m = 200, level_from_m = -60;

/// An embedded host that repeats the arena's poses, with or without crates.
class Yard {
public:
    /// The crates lie in a square as large as the level, which begins at this x.
    Yard(const Game& game, const Arena& arena, std::size_t crates, double from_x)
        : game_(game), arena_(arena), host_(game, {.embedded = true}, 1, Random(1)) {
        test::Dice dice(2);
        (void)host_.open_tick(tick_, now());
        for (std::uint32_t i = 0; i < crates; ++i) {
            const Vec3 root{from_x + dice.between(0, level_m), 0, level_from_m + dice.between(0, level_m)};
            failures += host_.pose(test::pose_of(game, 1000 + i, 1, {root}).view()) ? 0 : 1;
        }
        finish_tick();
    }

    void run_ticks() {
        for (std::size_t i = 0; i < ticks_per_round; ++i) {
            (void)host_.open_tick(tick_, now());
            finish_tick();
        }
    }

    /// The shots are the arena's, on the newest ticks that repeat its own.
    void shoot() {
        constexpr auto lap = static_cast<std::int64_t>(arena_ticks);
        const Duration shift = Duration::ticks((tick_.number / lap - 1) * lap);
        Attack attack{.attacker = EntityId{~0U}, .view = {.placement = {0, 1}}};
        const Attacker attacker{attack.attacker};
        stopped = 0;
        for (const ArenaShot& shot : arena_.shots) {
            attack.view.time = shot.time + shift;
            attack.aim = shot.aim;
            stopped += judge_shot(attack, attacker, SpreadSeed{}, game_, host_.history()).outcome ==
                       Outcome::blocked;
        }
    }

    std::size_t failures = 0, stopped = 0;

private:
    [[nodiscard]] Instant now() const {
        return Instant{game_.rules.time.tick_rate.nanos(Duration::ticks(tick_.number))};
    }
    void finish_tick() {
        arena_.history.for_each_sample(Tick{tick_.number % static_cast<std::int64_t>(arena_ticks)},
                                       [&](const PoseView& pose) { failures += host_.pose(pose) ? 0 : 1; });
        failures += host_.close_tick() ? 0 : 1;
        host_.update(now());
        tick_ = tick_ + 1;
    }

    const Game& game_;
    const Arena& arena_;
    Host host_;
    Tick tick_;
};

}  // namespace

void props_section(Run& run) {
    Game game = arena_game(players);
    game.rigs.push_back(test::with_parts(test::small_game()).rigs[test::crate_rig]);
    const Arena arena(game, shot_count, 1);
    Yard bare(game, arena, 0, 0), elsewhere(game, arena, prop_count, 300),
        among(game, arena, prop_count, level_from_m);
    const std::array yards{&bare, &elsewhere, &among};
    const std::array names{"none", "elsewhere", "among"};

    const auto tick_ns =
        race({[&] { bare.run_ticks(); }, [&] { elsewhere.run_ticks(); }, [&] { among.run_ticks(); }},
             run.rounds(), ticks_per_round);
    const auto shot_ns = race({[&] { bare.shoot(); }, [&] { elsewhere.shoot(); }, [&] { among.shoot(); }},
                              run.rounds(), shot_count);
    std::printf(
        "%zu idle crates beside %zu players: elsewhere in the level, or among the players at one to %.0f "
        "m2\n",
        prop_count, players, level_m * level_m / prop_count);
    for (std::size_t i = 0; i < yards.size(); ++i) {
        std::printf("    %-10s tick %8.0f ns %5.2fx    shot %6.1f ns %5.2fx, and %4.1f %% end in a crate\n",
                    names[i], tick_ns[i], tick_ns[i] / tick_ns[0], shot_ns[i], shot_ns[i] / shot_ns[0],
                    100.0 * static_cast<double>(yards[i]->stopped) / shot_count);
        run.figures.push_back({{"props", names[i], "tick_ns"}, tick_ns[i]});
        run.figures.push_back({{"props", names[i], "shot_ns"}, shot_ns[i]});
        if (yards[i]->failures > 0) run.failures.emplace_back("the host refused a pose or a tick");
    }
    if (among.stopped == 0) run.failures.emplace_back("no shot met a crate");
}

}  // namespace hantei::bench
