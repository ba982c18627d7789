#include "shared/game/check.hpp"

#include <limits>

#include "games/builtin.hpp"
#include "shared/formats/game_file/game_file.hpp"
#include "tests/support/catch.hpp"

namespace hantei {
namespace {

using namespace std::chrono_literals;

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// "key: message" for the built-in game after a change; empty if it is still valid.
std::string problem_after(void (*change)(Game&)) {
    Game game = *decode_game(builtin_game_file());
    change(game);
    const auto valid = check(game);
    return valid ? "" : valid.error().key + ": " + valid.error().message;
}

struct Case {
    void (*change)(Game&);
    /// How the problem begins.
    std::string expected;
};

void expect(const std::vector<Case>& cases) {
    for (const Case& each : cases) {
        CHECK(problem_after(each.change).substr(0, each.expected.size()) == each.expected);
    }
}

template <typename Kind>
Kind& kind(Game& game, std::size_t weapon) {
    return std::get<Kind>(game.weapons[weapon].kind);
}

TEST_CASE("time rules that contradict each other are refused, with the value that would do") {
    expect({
        {[](Game& g) { g.rules.time.snapshot_hz = 30; },
         "time.snapshot_hz: must divide tick_hz, as 64 or 32 or 16 does"},
        {[](Game& g) { g.rules.time.history = 649ms; }, "time.history_ms: must be at least 650"},
        {[](Game& g) { g.rules.time.max_hold = 600ms; }, "time.history_ms: must be at least 1100"},
        {[](Game& g) { g.rules.time.max_rewind = 501ms; }, "time.max_view_age_ms: must be at least 501"},
        {[](Game& g) { g.rules.time.max_rewind = 49ms; }, "time.max_rewind_ms: must be at least 50"},
        {[](Game& g) { g.rules.time.interpolation = 31ms; }, "time.interpolation_ms: must be at least 32"},
        {[](Game& g) { g.rules.time.max_pair_gap = 31ms; }, "time.max_pair_gap_ms: must be at least 32"},
        {[](Game& g) { g.rules.time.max_stall = 15ms; }, "time.max_stall_ms: must be at least 16"},
        {[](Game& g) { g.rules.time.handover = 33ms; }, "time.handover_ms: must be at least 34"},
        {[](Game& g) { g.rules.time.max_pair_gap = 3985ms; }, "time.max_pair_gap_ms: must be at most 3984"},
        {[](Game& g) { g.rules.time.max_hold = 3985ms; }, "time.max_hold_ms: must be at most 3984"},
        {[](Game& g) { g.rules.damage.trade_grace = 1ms; }, "damage.trade_grace_ms: has no effect"},
        {[](Game& g) {
             g.rules.time.max_view_age = 250ms;
             g.rules.time.history = 400ms;
             kind<MeleeWeapon>(g, 4).parry_hold = 400ms;
         },
         "weapons[4].parry_hold_ms: must be at most 368"},
    });
}

TEST_CASE("values on a limit are accepted") {
    CHECK(problem_after([](Game& g) {
              g.rules.time.history = 650ms;
              g.weapons.back().defence = 0ms;
              g.rules.time.interpolation = 32ms;
              g.rules.time.max_rewind = 500ms;
              g.rules.max_bodies = 4096;
              g.rules.max_players = 1024;
              g.name = std::string(61, 'x').append("判");
              kind<RayWeapon>(g, 1).pellets = 32;
              kind<HazardWeapon>(g, 5).duration = 60s;
          }).empty());
}

TEST_CASE("each limit is refused by name") {
    expect({
        {[](Game& g) { g.rules.time.tick_rate.hz = 0; }, "time.tick_hz: must be from 1 to 1000, not 0"},
        {[](Game& g) { g.rules.time.snapshot_hz = 0; }, "time.snapshot_hz: must be from 1"},
        {[](Game& g) { g.rules.time.history = Millis::max(); }, "time.history_ms: must be from 1 to 30000"},
        {[](Game& g) { g.rules.max_bodies = 4097; }, "rules.max_bodies: must be from 1 to 4096"},
        {[](Game& g) { g.rules.max_players = 1025; }, "rules.max_players: must be from 1 to 1024"},
        {[](Game& g) { g.rules.max_live_attacks = 4097; }, "rules.max_live_attacks: must be from 1 to 4096"},
        {[](Game& g) {
             g.rules.max_bodies = 4096;
             g.rules.time.history = 30s;
         },
         "rules.max_bodies: must be at most"},
        {[](Game& g) { g.weapons.resize(4097); }, "weapons: the limit is 4096 weapons, and there are 4097"},
        {[](Game& g) { g.layers.resize(33); }, "layers: the limit is 32 layers"},
        {[](Game& g) { g.rigs[0].capsules.resize(81); }, "rigs[0].sets: the limit is 80 capsules in a rig"},
        {[](Game& g) { g.rigs[0].sets[0].count = 65; },
         "rigs[0].sets[0].capsules: the limit is 64 capsules in a set"},
        {[](Game& g) { g.rigs[3].boxes.resize(17); }, "rigs[3].boxes: the limit is 16 boxes"},
        {[](Game& g) { g.rigs[0].reach_m = 1; },
         "rigs[0].sets[0].capsules[0]: an end lies 1.68 m from the root"},
        {[](Game& g) { kind<RayWeapon>(g, 1).pellets = 33; }, "weapons[1].pellets: must be from 1 to 32"},
        {[](Game& g) { kind<RayWeapon>(g, 0).pierce_bodies = 5; },
         "weapons[0].pierce_bodies: must be from 0 to 4"},
        {[](Game& g) { kind<ProjectileWeapon>(g, 2).lifetime = 3601s; },
         "weapons[2].lifetime_ms: must be from 0 to 3600000"},
        {[](Game& g) { kind<ProjectileWeapon>(g, 2).lifetime = 0s; },
         "weapons[2].lifetime_ms: can be 0, for no limit, only"},
        {[](Game& g) { g.weapons[0].defence = 1s; }, "weapons[0].defence_ms: must be at most"},
        {[](Game& g) { kind<HazardWeapon>(g, 5).pulse = 0ms; }, "weapons[5].pulse_ms"},
        {[](Game& g) { kind<MeleeWeapon>(g, 4).hilt_m = 2; }, "weapons[4].hilt_m: must be from 0 to 1.8"},
    });
}

TEST_CASE("an index, an enum or a number that the judge could not use is refused") {
    expect({
        {[](Game& g) { g.rigs[0].eye = 21; }, "rigs[0].eye"},
        {[](Game& g) { g.rigs[0].capsules[20].group = 4; }, "rigs[0].sets[1].capsules[1].group"},
        {[](Game& g) { g.rigs[0].capsules[2].a.y = not_a_number; }, "rigs[0].sets[0].capsules[2]"},
        {[](Game& g) { g.rigs[0].sets[1].first = 18; }, "rigs[0].sets[1]: the sets must hold"},
        {[](Game& g) { g.rigs[0].sets[1].count = 3; }, "rigs[0].sets[1]: the sets must hold"},
        {[](Game& g) { g.rigs[0].sets.pop_back(); }, "rigs[0].sets: the sets must hold"},
        {[](Game& g) { g.rigs[3].boxes[0].material = 4; }, "rigs[3].boxes[0].material"},
        {[](Game& g) { g.rigs[3].boxes[0].shape.axes.z.z = -1; }, "rigs[3].boxes[0]: a box's axes"},
        {[](Game& g) { g.weapons[0].layers = 4; }, "weapons[0].layers"},
        {[](Game& g) { g.weapons[0].cooldown_group = 11; }, "weapons[0].cooldown_group"},
        {[](Game& g) { g.weapons[0].damage = not_a_number; }, "weapons[0].damage"},
        {[](Game& g) { kind<RayWeapon>(g, 0).counts = CapsuleRule{2}; }, "weapons[0].counts"},
        {[](Game& g) { g.rules.audience = Audience{3}; }, "rules.audience"},
        {[](Game& g) { g.materials[1].resistance = -1; }, "materials[1].resistance"},
        {[](Game& g) {
             g.level = *Level::from({.planes = {{{Vec3(0), {0, 1, 0}}, 4}}});
         },
         "level.planes[0].material"},
    });
}

TEST_CASE("names are unique, printable UTF-8") {
    expect({
        {[](Game& g) { g.rigs[1].name = "humanoid"; }, "rigs[1].name: \"humanoid\" is used twice"},
        {[](Game& g) { g.rigs[0].capsules[19].name = "head"; }, "rigs[0].sets[1].capsules[0].name"},
        {[](Game& g) { g.name = ""; }, "name: must be from 1 to 64 bytes"},
        {[](Game& g) { g.name = "two\nlines"; }, "name: must hold no control"},
        {[](Game& g) { g.name = "caf\xE9"; }, "name: must be valid UTF-8"},
        {[](Game& g) { g.name = "\xE0\x80\xAF"; }, "name: must be valid UTF-8"},
        {[](Game& g) { g.name = "\xED\xA0\x80"; }, "name: must be valid UTF-8"},
        {[](Game& g) { g.name = "\xF4\x90\x80\x80"; }, "name: must be valid UTF-8"},
    });
}

}  // namespace
}  // namespace hantei
