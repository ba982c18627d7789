#include <cstdio>

#include "shared/judge/live_attack.hpp"
#include "tests/bench/arena.hpp"
#include "tests/bench/bench.hpp"
#include "tests/support/scene.hpp"

namespace hantei::bench {
namespace {

constexpr std::size_t players = 64, bullet_count = 1000;

struct Totals {
    std::size_t steps = 0, hits = 0;
};

/// Fires the arena's shots as bullets, and steps them all tick by tick until they stop or the history ends.
/// Launching them is charged to their steps.
Totals fly(const Arena& arena, std::vector<LiveAttack>& bullets) {
    bullets.clear();
    for (const ArenaShot& shot : arena.shots) {
        Attack attack = test::attack_of({shot.time, {0, 1}, {}}, Vec3(0));
        attack.aim = shot.aim;
        bullets.emplace_back(attack, Attacker{attack.attacker}, shot.time, *arena.game, arena.history);
    }
    Totals totals;
    for (std::size_t tick = 0; tick < arena_ticks; ++tick) {
        for (LiveAttack& bullet : bullets) {
            if (bullet.has_ended() || !bullet.can_step(*arena.game, arena.history)) continue;
            totals.hits += has_hit(bullet.step(*arena.game, arena.history).contacts);
            ++totals.steps;
        }
    }
    return totals;
}

}  // namespace

void bullet_section(Run& run) {
    Game game = arena_game(players);
    game.level = *Level::from({.planes = {{{{0, 0, 0}, {0, 1, 0}}, 0}}});
    // The built-in sniper's.
    game.weapons[0].kind = ProjectileWeapon{.speed_mps = 850,
                                            .gravity_mps2 = 9.81,
                                            .drag_per_m = 0.001,
                                            .counts = CapsuleRule::best,
                                            .pierce_bodies = 1,
                                            .pierce_walls_m = 0.3};
    const Arena arena(game, bullet_count, 1);
    std::vector<LiveAttack> bullets;
    bullets.reserve(bullet_count);
    Totals totals = fly(arena, bullets);
    const double step_ns = race({[&] { totals = fly(arena, bullets); }}, run.rounds(), totals.steps)[0];

    const double share = step_ns * bullet_count * arena_tick_hz / 1e9;
    std::printf("%zu bullets in flight among %zu bodies (%zu steps, of which %zu hit)\n", bullet_count,
                players, totals.steps, totals.hits);
    std::printf("    hantei   %8.1f ns a step, %.1f%% of a 64 Hz tick\n", step_ns, 100 * share);
    run.figures.push_back({{"bullets", "step_ns"}, step_ns});
    run.figures.push_back({{"bullets", "tick_share"}, share});
    if (totals.hits < bullet_count / 10) run.failures.emplace_back("too few of the bullets meet a body");
}

}  // namespace hantei::bench
