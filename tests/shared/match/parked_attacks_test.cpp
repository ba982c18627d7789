#include "tests/support/referee.hpp"

using namespace hantei;
using namespace hantei::test;

TEST_CASE("an attack whose tick has not closed waits for it, in order, and then gets no_pose") {
    Referee in_order;
    in_order.direct = crossing_at(1005);
    in_order.run_to(1010);
    const Verdict expected = in_order.rule(in_order.attack(1005, 1005));

    Referee referee;
    referee.direct = crossing_at(1005);
    referee.run_to(1002);
    referee.submit(referee.attack(1005, 1005));
    referee.submit(referee.attack(1005, 1005, rocket));
    CHECK(referee.verdicts.empty());

    SECTION("the tick lands 8 ms later") {
        referee.run_to(1010);
        REQUIRE(referee.verdicts.size() == 1);
        CHECK(referee.verdicts[0] == expected);
    }
    SECTION("it lands 300 ms late, with those that it held back") {
        for (int ms = 1010; ms <= 1300; ms += 10) {
            referee.close_tick(ms, 1300);
        }
        REQUIRE_FALSE(referee.verdicts.empty());
        CHECK(referee.verdicts[0] == expected);
    }
    SECTION("it never lands") {
        CHECK(referee.match.next_deadline() == Referee::instant(1502));
        referee.match.wait_until(Referee::instant(1501.9));
        CHECK(referee.verdicts.empty());
        referee.match.wait_until(Referee::instant(1502));
        REQUIRE(referee.verdicts.size() == 2);
        CHECK(Referee::word(referee.verdicts[0]) == "no_pose");
        CHECK(referee.verdicts[0].head.number == 1);
        CHECK(Referee::word(referee.verdicts[1]) == "no_pose");
    }
    SECTION("past 32 waiting, the next is refused") {
        for (int i = 0; i < 30; ++i) {
            referee.submit(referee.attack(1005, 1005, rocket));
        }
        CHECK(referee.word_on(referee.attack(1005, 1005, rocket)) == "too_many_parked");
    }
    SECTION("its player leaves") {
        referee.match.apply(Referee::instant(1003), Leave{first_player});
        CHECK(referee.verdicts.size() == 2);
        referee.run_to(1100);
        CHECK(referee.verdicts.size() == 2);
    }
}

TEST_CASE("players who fill the queue leave room for another's attacks") {
    ParkedAttacks parked(8);
    const auto park = [&](std::uint32_t player) {
        return static_cast<bool>(parked.park({PlayerId{player}, PlayerId{player}, Attack{}}, Instant{}));
    };
    for (std::uint32_t greedy = 1; greedy <= 7; ++greedy) {
        while (park(greedy)) {
        }
    }
    for (int i = 0; i < 8; ++i) {
        CHECK(park(8));
    }
    CHECK_FALSE(park(8));
}
