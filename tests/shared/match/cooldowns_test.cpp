#include "tests/support/dice.hpp"
#include "tests/support/referee.hpp"

using namespace hantei;
using namespace hantei::test;

TEST_CASE("cooldowns go by fire time and by group, and a resend counts once") {
    Referee referee;
    referee.rtt = Millis(200);
    referee.run_to(1000);
    const Attack first = referee.attack(780, 800);
    CHECK(referee.word_on(first) == "hit");
    CHECK(referee.word_on(referee.attack(880, 900)) == "hit");
    CHECK(referee.word_on(referee.attack(980, 1000)) == "hit");
    CHECK(referee.word_on(referee.attack(990, 1010)) == "cooldown");
    CHECK(referee.word_on(referee.attack(990, 1010, pistol)) == "cooldown");
    referee.submit(referee.attack(990, 1010, rocket));
    referee.submit(first);
    CHECK(referee.verdicts.size() == 5);
}

TEST_CASE("a cooldown stays with its body when that changes hands, or its player leaves and returns") {
    Game game = armed_game();
    game.weapons[rifle].cooldown = Millis(10'000);
    Referee referee(game);
    referee.run_to(1000);
    CHECK(referee.word_on(referee.attack(910, 980)) == "hit");
    const PlayerId next = GENERATE(first_player, second_player);
    referee.match.apply(Referee::instant(1000), Leave{first_player});
    referee.match.apply(Referee::instant(1000), Join{next, {{1, 1}}});
    referee.run_to(5000);
    CHECK(referee.word_on(referee.attack(4910, 4980), next) == "cooldown");
    referee.run_to(11'000);
    CHECK(referee.word_on(referee.attack(10'910, 10'980), next) == "hit");
}

TEST_CASE("however a player dates its shots, a window T holds at most 1 + (T + 550 ms) / cooldown") {
    Dice dice(GENERATE(range(1, 6)));
    Referee referee;
    std::vector<double> accepted_at;
    double fire_ms = 0;
    for (double ms = 1000; ms < 20'000; ms += dice.between(0, 1) < 0.02 ? 700 : dice.between(0, 30)) {
        referee.run_to(ms);
        // The greediest dating: each shot as early as the rules let it be.
        for (int burst = 0; burst < 10; ++burst) {
            const double wanted_ms = std::max(fire_ms + 100, std::ceil(ms) - 500);
            referee.submit(referee.attack(std::min(wanted_ms, std::floor(ms / 10) * 10), wanted_ms));
            if (referee.verdicts.back().head.outcome == Outcome::refused) break;
            fire_ms = wanted_ms;
            accepted_at.push_back(ms);
        }
    }
    double most_excess = 0;
    for (std::size_t first = 0; first < accepted_at.size(); ++first) {
        for (std::size_t last = first; last < accepted_at.size(); ++last) {
            most_excess = std::max(most_excess, static_cast<double>(last - first) * 100 -
                                                    (accepted_at[last] - accepted_at[first]));
        }
    }
    CHECK(most_excess <= 550);
    CHECK(most_excess >= 500);
}

TEST_CASE("shots dated before a weapon was picked up cannot all be spent after it") {
    Referee referee;
    referee.direct = [](int ms, std::vector<Pose>& poses) { poses[0].head.weapons = ms < 1000 ? 0 : 1; };
    referee.run_to(1000);
    int accepted = 0;
    for (int fire_ms = 500; fire_ms <= 1000; fire_ms += 100) {
        accepted += referee.word_on(referee.attack(fire_ms, fire_ms)) == "hit" ? 1 : 0;
    }
    // One at once, and one for each cooldown in the 150 ms by which this player can foresee the pickup.
    CHECK(accepted == 2);
}

TEST_CASE("an old view does not bring back a weapon that was taken away before the rewind limit") {
    const int taken_ms = GENERATE(600, 970);
    Referee referee;
    referee.direct = [&](int ms, std::vector<Pose>& poses) { poses[0].head.weapons = ms < taken_ms ? 1 : 0; };
    referee.run_to(1000);
    CHECK((referee.final_word_on(referee.attack(550, 980)) == "hit") == (taken_ms == 970));
}

TEST_CASE("a distant player who holds the trigger through a predicted pickup loses no shot") {
    Referee referee;
    referee.rtt = Millis(300);
    referee.direct = [](int ms, std::vector<Pose>& poses) { poses[0].head.weapons = ms < 1300 ? 0 : 1; };
    for (int fire_ms = 1000; fire_ms <= 1500; fire_ms += 100) {
        referee.run_to(fire_ms + 300);
        CHECK(referee.word_on(referee.attack(fire_ms - 100, fire_ms)) == "hit");
    }
}
