#include <cstdio>
#include <random>

#include "shared/judge/live_attack.hpp"
#include "shared/judge/shot.hpp"
#include "tests/bench/arena.hpp"
#include "tests/bench/bench.hpp"
#include "tests/support/scene.hpp"

namespace hantei::bench {
namespace {

constexpr std::size_t players = 64, swing_count = 400;
/// A whole swing fits the arena's history, from any start within its first three ticks.
constexpr Millis swing_duration{150};
constexpr double rolls_degrees[] = {0, 45, 90, 135};

/// Level, slanting and upright cuts of 120 degrees, from 0.8 to 2.4 m away, each aimed at where a runner's
/// chest will be halfway through.
std::vector<Attack> make_swings(const Arena& arena) {
    std::mt19937_64 engine(7);
    const auto between = [&](double low, double high) {
        return low + (high - low) * static_cast<double>(engine() >> 11) * 0x1p-53;
    };
    const Duration half = arena.game->rules.time.tick_rate.duration(swing_duration / 2);
    std::vector<Attack> swings;
    for (std::size_t i = 0; i < swing_count; ++i) {
        const View view{test::time_at(0, between(0, 3)), {0, 1}, {}};
        const EntityId victim{static_cast<std::uint32_t>(i % players + 1)};
        const Vec3 root = arena.history.rewind(victim, {view.time + half, {0, 1}, {}}).value().position();
        const SinCos bearing = sin_cos_degrees(between(0, 360));
        const Vec3 origin = root + Vec3(bearing.sin, 0, bearing.cos) * between(0.8, 2.4) + Vec3(0, 1.6, 0);
        const auto weapon = static_cast<std::uint8_t>(1 + i % std::size(rolls_degrees));
        swings.push_back(test::attack_of(view, origin, root + Vec3(0, 1.3, 0) - origin, weapon));
    }
    return swings;
}

struct Totals {
    std::size_t steps = 0, hits = 0;
};

/// Starting a swing and asking whether it can step are charged to its steps.
Totals play(const Arena& arena, const std::vector<Attack>& swings) {
    Totals totals;
    for (const Attack& attack : swings) {
        LiveAttack swing(attack, {attack.attacker}, attack.view.time, *arena.game, arena.history);
        Outcome outcome = Outcome::pending;
        for (; outcome == Outcome::pending && swing.can_step(*arena.game, arena.history); ++totals.steps) {
            outcome = swing.step(*arena.game, arena.history).outcome;
        }
        totals.hits += outcome == Outcome::hit;
    }
    return totals;
}

}  // namespace

void swing_section(Run& run) {
    Game game = arena_game(players);
    for (const double roll : rolls_degrees) {
        game.weapons.push_back(game.weapons[0]);
        game.weapons.back().kind = MeleeWeapon{.roll_degrees = roll, .duration = swing_duration};
    }
    const Arena arena(game, 4096, 1);
    const std::vector<Attack> swings = make_swings(arena);
    const Totals totals = play(arena, swings);

    Totals timed;
    const auto step = [&] { timed = play(arena, swings); };
    std::size_t shots_landed = 0;
    const auto shoot = [&] {
        Attack attack = test::attack_of({{}, {0, 1}, {}}, Vec3(0));
        shots_landed = 0;
        for (std::size_t i = 0; i < totals.steps; ++i) {
            const ArenaShot& shot = arena.shots[i % arena.shots.size()];
            attack.view.time = shot.time;
            attack.aim = shot.aim;
            shots_landed +=
                judge_shot(attack, {attack.attacker}, SpreadSeed{}, game, arena.history).outcome ==
                Outcome::hit;
        }
    };
    const std::vector<double> ns = race({step, shoot}, run.rounds(), totals.steps);

    const double landed = static_cast<double>(timed.hits) / swing_count;
    std::printf("One step of a swing among %zu bodies (%.0f%% of swings and %.0f%% of shots land)\n", players,
                100 * landed, 100.0 * static_cast<double>(shots_landed) / static_cast<double>(totals.steps));
    std::printf("    hantei   %8.1f ns %6.2fx a plain shot (%.1f ns)\n", ns[0], ns[0] / ns[1], ns[1]);
    run.figures.push_back({{"swing_ns", "step"}, ns[0]});
    run.figures.push_back({{"swing_ns", "shot"}, ns[1]});
    if (landed < 0.35 || landed > 0.75)
        run.failures.emplace_back("the swings are not a fair mix of hits and misses");
}

}  // namespace hantei::bench
