#include "client-sim/match/sight_meter.hpp"

#include "tests/client-sim/arena.hpp"
#include "tests/support/catch.hpp"

using namespace hantei;
using namespace hantei::sim;

namespace {

constexpr hantei_entity self = 1, enemy = 2, ally = 3;
constexpr Vec3 eye{2.5, 1.6, -5}, behind_wall{2.5, 0, 5}, in_the_open{12, 0, 5};

/// A player before the arena's short wall, with an enemy and an ally beyond it. A snapshot is every 2 ticks.
struct Watch {
    Game game = test::arena();
    OpaqueFaces level{game};
    Archive archive;
    SightFigures figures;
    SightMeter meter{game, level, archive, 3, self, figures};

    /// The enemy's place in each snapshot. The player teleports at `jump_tick`.
    explicit Watch(const std::vector<Vec3>& places, std::int64_t jump_tick = 99) {
        std::int64_t tick = 0;
        for (const Vec3& place : places) {
            Snapshot snapshot{tick,
                              {{self, test::grunt, {.discontinuity = tick >= jump_tick, .team = 1}},
                               {enemy, test::grunt, {.team = 2}, place},
                               {ally, test::grunt, {.team = 1}, place}}};
            for (Sample& body : snapshot.bodies) {
                Puppet(game.rigs[body.rig]).pose({}, body.ends);
            }
            archive.add(std::make_shared<Snapshot>(snapshot));
            tick += 2;
        }
    }

    void draw(std::int64_t tick, bool has_enemy, std::uint8_t jumps = 0) {
        std::vector<Drawn> drawn{{self, tick, tick + 2}};
        if (has_enemy) drawn.push_back({enemy, tick, tick + 2});
        meter.drew({static_cast<double>(tick), eye, {.discontinuity = jumps, .team = 1}, 0, drawn});
    }
};

}  // namespace

TEST_CASE("An enemy that steps into sight is a reveal, and a pop-in unless it is drawn in that very frame") {
    const std::int64_t drawn_from = GENERATE(2, 4, 6);
    Watch watch({behind_wall, behind_wall, in_the_open, in_the_open, behind_wall, in_the_open, in_the_open});
    for (std::int64_t tick = 0; tick <= 10; tick += 2) {
        watch.draw(tick, tick >= drawn_from);
    }
    CHECK(watch.figures.reveals == 2);
    CHECK(watch.figures.pop_ins == (drawn_from > 4 ? 1 : 0));
}

TEST_CASE(
    "After the player's own jump, an enemy must be in the first snapshot that was made for the new place") {
    const std::int64_t drawn_from = GENERATE(6, 8);
    Watch watch({behind_wall, in_the_open, in_the_open, in_the_open, in_the_open, in_the_open}, 6);
    for (std::int64_t tick = 0; tick <= 8; tick += 2) {
        watch.draw(tick, tick >= drawn_from, tick >= 2 ? 1 : 0);
    }
    CHECK(watch.figures.late_after_jumps == 1);
    CHECK(watch.figures.reveals == 1);
    CHECK(watch.figures.pop_ins == (drawn_from > 6 ? 1 : 0));
}

TEST_CASE("Only enemies count as hidden, and only a body held past its sample as frozen") {
    Watch watch({behind_wall, behind_wall, behind_wall, behind_wall});
    watch.meter.received(0, {self, enemy});
    watch.meter.received(2, {self});
    CHECK(watch.figures.hidden_share() == 0.5);

    watch.meter.drew({2, eye, {}, 0, {{self, 2, 2}, {enemy, 2, 2}}});
    watch.meter.drew({3, eye, {}, 0, {{self, 2, 4, 0.5}, {enemy, 2, 2}}});
    CHECK(watch.figures.frozen_share() == 0.25);
}
