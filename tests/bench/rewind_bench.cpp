#include <cstdio>

#include "shared/judge/query.hpp"
#include "shared/judge/shot.hpp"
#include "tests/bench/bench.hpp"
#include "tests/bench/rewind_peers.hpp"

namespace hantei::bench {
namespace {

/// Too many for a branch predictor to learn by heart.
constexpr std::size_t shots_per_round = 16'000;

struct Entrant {
    std::string name;
    Contender answer;
    /// The share of its answers that must be Hantei's. The rest are grazes, within the peer's own error.
    double least_agreement = 0.995;
};

/// The whole of `judge_shot`, with every contact built, though only the first is compared.
Contender verdict_contender() {
    Attack attack;
    attack.attacker = EntityId{~0U};
    attack.view.placement = {0, 1};
    return [attack, attacker = Attacker{attack.attacker}](const Arena& arena, const ArenaShot& shot) mutable {
        attack.view.time = shot.time;
        attack.aim = shot.aim;
        const Ruling ruling = judge_shot(attack, attacker, SpreadSeed{}, *arena.game, arena.history);
        if (ruling.contacts.empty()) return Answer{};
        return Answer{static_cast<int>(ruling.contacts[0].entity) - 1, ruling.contacts[0].distance_m};
    };
}

/// The library's plain rewound ray, which answers just what the peers do.
Contender ray_contender() {
    return [view = View{{}, {0, 1}, {}}](const Arena& arena, const ArenaShot& shot) mutable {
        view.time = shot.time;
        const Vec3 origin = decode(shot.aim.origin);
        const auto hit = cast({origin, origin, 0}, decode(shot.aim.direction), shot_range_m, {}, view,
                              *arena.game, arena.history);
        if (!hit) return Answer{};
        return Answer{static_cast<int>(hit->entity) - 1, static_cast<float>(hit->distance_m)};
    };
}

double agreement(const std::vector<Answer>& ours, const std::vector<Answer>& theirs) {
    constexpr float tolerance_m = 0.02F;
    double same = 0;
    for (std::size_t i = 0; i < ours.size(); ++i) {
        same += ours[i].player == theirs[i].player &&
                std::abs(ours[i].distance_m - theirs[i].distance_m) < tolerance_m;
    }
    return same / static_cast<double>(ours.size());
}

/// Takes one shot from each arena in turn. The first entrant is Hantei.
void compare(Run& run, const std::vector<std::string>& path, std::span<const Arena> arenas,
             const std::vector<Entrant>& entrants) {
    std::vector<ArenaShot> shots;
    shots.reserve(shots_per_round);
    for (std::size_t i = 0; i < shots_per_round; ++i) {
        shots.push_back(arenas[i % arenas.size()].shots[i / arenas.size()]);
    }
    std::vector<std::vector<Answer>> answers(entrants.size(), std::vector<Answer>(shots.size()));
    std::vector<std::function<void()>> rounds;
    rounds.reserve(entrants.size());
    for (std::size_t e = 0; e < entrants.size(); ++e) {
        rounds.emplace_back([&, e] {
            for (std::size_t i = 0; i < shots.size();) {
                for (const Arena& arena : arenas) {
                    answers[e][i] = entrants[e].answer(arena, shots[i]);
                    ++i;
                }
            }
        });
    }
    const std::vector<double> ns = race(rounds, run.rounds(), shots.size());

    const auto hits =
        std::count_if(answers[0].begin(), answers[0].end(), [](const Answer& a) { return a.player >= 0; });
    std::printf("  %zu players, %.0f %% of shots hit\n", arenas[0].players,
                100.0 * static_cast<double>(hits) / shots_per_round);
    for (std::size_t e = 0; e < entrants.size(); ++e) {
        const double agreed = agreement(answers[0], answers[e]);
        std::printf("    %-14s %8.0f ns %6.2fx   %6.2f %% agree\n", entrants[e].name.c_str(), ns[e],
                    ns[e] / ns[0], 100 * agreed);
        run.figures.push_back({path, ns[e]});
        run.figures.back().path.push_back(entrants[e].name);
        if (agreed < entrants[e].least_agreement)
            run.failures.push_back(entrants[e].name + " disagrees with Hantei on too many shots");
    }
}

}  // namespace

void rewind_section(Run& run) {
    std::printf("A shot's verdict against the peers' closest hit, with warm caches\n");
    for (const std::size_t players : {10, 64, 1000}) {
        const Game game = arena_game(players);
        const Arena arena(game, shots_per_round, players);
        std::vector<Entrant> entrants{{"hantei", verdict_contender()},
                                      {"hantei_ray", ray_contender()},
                                      {"embree", embree_contender(arena)},
                                      {"scalar", scalar_contender()}};
        // Bullet runs inside the scalar loop, so it enters only where that is under half of its time. Its ray
        // test stops iterating some millimetres from the surface.
        if (players <= 64) entrants.push_back({"bullet", bullet_contender(), 0.9});
        compare(run, {"rewind_ns", std::to_string(players)}, {&arena, 1}, entrants);
        const double build_ns = race({embree_rebuild(arena)}, 5, 1)[0];
        std::printf("    Embree also builds a scene in each tick, in %.0f us\n", build_ns / 1000);
        run.figures.push_back({{"embree_build_ns", std::to_string(players)}, build_ns});
    }
}

void body_growth_section(Run& run) {
    const std::array games{arena_game(100), arena_game(1000)};
    std::vector<Arena> arenas;
    arenas.reserve(games.size());
    std::vector<std::function<void()>> rounds;
    rounds.reserve(games.size());
    for (const Game& game : games) {
        rounds.emplace_back(
            [&arena = arenas.emplace_back(game, shots_per_round, 1), judge = verdict_contender()] {
                for (const ArenaShot& shot : arena.shots) {
                    judge(arena, shot);
                }
            });
    }
    const std::vector<double> ns = race(rounds, run.rounds(), shots_per_round);
    std::printf("A shot's whole verdict as a match grows\n");
    for (std::size_t i = 0; i < arenas.size(); ++i) {
        std::printf("    %4zu bodies %7.0f ns %6.2fx\n", arenas[i].players, ns[i], ns[i] / ns[0]);
        run.figures.push_back({{"verdict_ns", std::to_string(arenas[i].players)}, ns[i]});
    }
}

void cold_rewind_section(Run& run) {
    constexpr std::size_t matches = 1000;
    static_assert(shots_per_round % matches == 0);
    std::printf("The same across %zu matches in turn, with cold caches\n", matches);
    const Game game = arena_game(10);
    std::vector<Arena> arenas;
    arenas.reserve(matches);
    for (std::size_t i = 0; i < matches; ++i) {
        arenas.emplace_back(game, shots_per_round / matches, i);
    }
    compare(
        run, {"cold_rewind_ns"}, arenas,
        {{"hantei", verdict_contender()}, {"hantei_ray", ray_contender()}, {"scalar", scalar_contender()}});
}

}  // namespace hantei::bench
