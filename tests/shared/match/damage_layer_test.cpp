#include "tests/support/referee.hpp"

using namespace hantei;
using namespace hantei::test;

namespace {

/// The rifle's 25 on a head, whose multiplier is 4, takes all of 100.
Game lethal_game(Trades trades = Trades::fired_before_death, double health = 100) {
    Game game = armed_game();
    game.rules.damage = {.enabled = true, .health = health, .trades = trades, .trade_grace = Millis{30}};
    return game;
}

Attack return_fire(Referee& referee, double fire_ms) {
    Attack attack = referee.attack(fire_ms - 60, fire_ms);
    attack.attacker = EntityId{2};
    attack.aim = aim_of({0, head_height_m, 10}, {0, 0, -1});
    return attack;
}

}  // namespace

TEST_CASE("hits take health until a life ends, and the dead take no more") {
    Referee referee(lethal_game(Trades::off, 150));
    for (const auto& [dealt, left] : {std::pair{100.F, 50.F}, {50.F, 0.F}, {0.F, 0.F}}) {
        referee.run_to(referee.now_ms + 500);
        const RuledContact ruled =
            referee.rule(referee.attack(referee.now_ms - 90, referee.now_ms - 20)).contacts[0];
        CHECK(ruled.contact.damage == 100);
        CHECK(ruled.dealt == dealt);
        CHECK(ruled.health == left);
    }
    CHECK(referee.match.damage_layer().death_of({.entity = EntityId{2}}) == referee.time(1000));
}

TEST_CASE("without the damage layer a verdict has the damage and no health") {
    Referee referee;
    referee.run_to(1000);
    const RuledContact ruled = referee.rule(referee.attack(910, 980)).contacts[0];
    CHECK(ruled.contact.damage == 100);
    CHECK(ruled.dealt == 0);
}

TEST_CASE("health outlasts a gap in the ticks, but not a body's absence") {
    const bool is_gap = GENERATE(true, false);
    Referee referee(lethal_game(Trades::off, 150));
    referee.direct = [&](int ms, std::vector<Pose>& poses) {
        if (ms > 1000 && ms < 4000) poses.pop_back();
        if (ms >= 4000) std::swap(poses[0], poses[1]);
    };
    referee.run_to(1000);
    CHECK(referee.rule(referee.attack(910, 980)).contacts[0].health == 50);
    if (is_gap) referee.next_tick_ms = 4000;
    referee.run_to(4200);
    CHECK(referee.rule(referee.attack(4110, 4180)).contacts[0].health == (is_gap ? 0 : 50));
}

TEST_CASE("a host can heal a living body") {
    Referee referee(lethal_game());
    referee.run_to(1000);
    referee.match.apply(Referee::instant(1000), SetHealth{EntityId{2}, 130});
    CHECK(referee.rule(referee.attack(910, 980)).contacts[0].health == 30);
}

TEST_CASE("damage is not carried into a new life, and nothing lies between the two lives") {
    Referee referee(lethal_game(Trades::off, 150));
    referee.direct = [](int ms, std::vector<Pose>& poses) {
        if (ms < 1000) return;
        place(poses[1], {50, 0, 10});
        poses[1].head.life = 1;
    };
    referee.run_to(1050);
    const RuledContact late = referee.rule(referee.attack(950, 1030)).contacts[0];
    CHECK(late.contact.life == 0);
    CHECK(late.dealt == 0);

    for (double view_ms = 985; view_ms < 1005; view_ms += 0.5) {
        Attack between = referee.attack(view_ms, view_ms);
        between.aim = aim_of({25, head_height_m, 0}, {0, 0, 1});
        CHECK(referee.word_on(between, PlayerId::host) == "miss");
    }
    Attack at_the_new_life = referee.attack(1050, 1050);
    at_the_new_life.aim = aim_of({50, head_height_m, 0}, {0, 0, 1});
    CHECK(referee.rule(at_the_new_life, PlayerId::host).contacts[0].health == 50);
}

TEST_CASE("the trade rule decides whether a shot on its way counts, whoever keeps the health") {
    const auto [trades, fire_ms, word] =
        GENERATE(table<Trades, int, std::string>({{Trades::fired_before_death, 1010, "hit"},
                                                  {Trades::fired_before_death, 1030, "dead"},
                                                  {Trades::off, 1010, "dead"},
                                                  {Trades::grace, 1040, "hit"},
                                                  {Trades::grace, 1060, "dead"}}));
    Game game = lethal_game(trades);
    game.rules.damage.enabled = GENERATE(true, false);
    Referee referee(game);
    referee.direct = [&](int ms, std::vector<Pose>& poses) {
        if (!game.rules.damage.enabled && ms >= 1020) poses[1].head.flags = pose_flags::dead;
    };
    referee.run_to(1020);
    CHECK(referee.word_on(referee.attack(930, 1000)) == "hit");
    referee.run_to(1070);
    CHECK(referee.final_word_on(return_fire(referee, fire_ms), second_player) == word);
    if (game.rules.damage.enabled) {
        CHECK(referee.match.damage_layer().death_of({.entity = EntityId{2}}) == referee.time(1020));
        CHECK(referee.match.damage_layer().death_of({.entity = EntityId{1}}).has_value() == (word == "hit"));
    }
}

TEST_CASE("a shot from a life that has since been replaced is refused as dead") {
    Referee referee;
    referee.direct = [](int ms, std::vector<Pose>& poses) {
        if (ms < 950) return;
        place(poses[0], {30, 0, 0});
        poses[0].head.life = 1;
    };
    referee.run_to(1000);
    CHECK(referee.final_word_on(referee.attack(910, 980)) == "dead");
}
