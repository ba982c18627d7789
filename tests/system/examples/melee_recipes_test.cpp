// Plays the recipes of docs/melee.md. The game and the functions are the page's own, and so are the numbers.

#include "tests/shared/capi/networked_match.hpp"

namespace {

#include "melee_recipes.inc"

using hantei::test::AttackLog;
using hantei::test::must;
using hantei::test::NetworkedMatch;

constexpr hantei_entity enemy = 3;
constexpr glm::dvec3 forward{0, 0, 1};

}  // namespace

TEST_CASE("recipe: a cut cancels a jab after its cooldown, and a jab that runs out ends the combo") {
    const auto [second_press_ms, second_move, jab_result, health] =
        GENERATE(table<double, std::string, std::string, double>(
            {{0, "cut", "hit cancelled", 60}, {900, "jab", "hit", 80}}));
    NetworkedMatch match(HANTEI_RECIPES);
    match.add(enemy, {0, 0, 1.3});
    match.settle();
    Combo combo{{match.weapon("jab"), match.weapon("cut")}};
    std::vector<std::uint64_t> made;
    for (const double start_ms = match.now_ms(); match.now_ms() < start_ms + 2000; match.frame()) {
        const bool is_pressed =
            made.empty() || (made.size() == 1 && match.now_ms() >= start_ms + second_press_ms);
        REQUIRE(fight(match.client, combo, 1, {0, 0, 0}, forward, is_pressed));
        if (combo.live != 0 && (made.empty() || made.back() != combo.live)) made.push_back(combo.live);
    }
    REQUIRE(made.size() == 2);
    const AttackLog &first = match.confirm(made[0]), &second = match.confirm(made[1]);
    CHECK(first.result() == jab_result);
    CHECK(second.result() == "hit");
    CHECK(second.verdict.weapon == match.weapon(second_move.c_str()));
    CHECK(second.launch_ms - first.launch_ms == Approx(std::max(second_press_ms, 300.0)).margin(35));
    CHECK(match.health(enemy) == health);
}

TEST_CASE("recipe: a claw misses a victim whose roll arrives within its lag, and a stagger ends it") {
    // The claw lands after 400 ms. A roll that the victim begins as it sees that takes over 80 ms to arrive.
    constexpr double never = 1e9;
    const auto [roll_ms, stagger_ms, result] =
        GENERATE_COPY(table<double, double, std::string>({{never, never, "hit"},
                                                          {480, never, "miss"},
                                                          {720, never, "hit"},
                                                          {never, 100, "miss interrupted"}}));
    NetworkedMatch match(HANTEI_RECIPES);
    const hantei_pose& monster = match.add(enemy, {0, 0, -0.7});
    match.settle();
    const std::uint64_t number =
        must(begin_claw(match.host, monster, forward, match.weapon("claw"), match.now_ns));
    bool is_staggered = false;
    for (const double start_ms = match.now_ms(); match.now_ms() < start_ms + 1500; match.frame()) {
        show_roll(match.poses[1], match.now_ms() >= start_ms + roll_ms);
        if (match.now_ms() >= start_ms + stagger_ms && !std::exchange(is_staggered, true))
            REQUIRE(stagger(match.host, enemy, match.now_ns));
    }
    CHECK(match.host_log.of(number, 0).result() == result);
    CHECK(match.health(1) == (result == "hit" ? 70 : 100));
}
