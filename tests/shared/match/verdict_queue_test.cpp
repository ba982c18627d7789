#include "tests/support/referee.hpp"

using namespace hantei;
using namespace hantei::test;

TEST_CASE("a claim is disputed when it is wrong, and changes nothing else") {
    const auto [victim, group, disputed] =
        GENERATE(table<std::uint32_t, std::uint8_t, bool>({{2, no_index, false},
                                                           {2, head_group, false},
                                                           {2, torso_group, true},
                                                           {3, no_index, true},
                                                           {0, no_index, true}}));
    Referee referee;
    referee.run_to(1000);
    Attack attack = referee.attack(910, 980);
    attack.claim = Claim{EntityId{victim}, group};
    const Verdict verdict = referee.rule(attack);
    CHECK(verdict.head.outcome == Outcome::hit);
    CHECK(verdict.head.disputed == disputed);
}

TEST_CASE("a ruling with many contacts is split, and only its last part is final") {
    Game game = armed_game();
    std::get<RayWeapon>(game.weapons[rifle].kind).pellets = 30;
    Referee referee(game);
    referee.run_to(1000);
    referee.submit(referee.attack(910, 980));
    REQUIRE(referee.verdicts.size() == 3);
    for (std::size_t i = 0; i < 3; ++i) {
        CHECK(referee.verdicts[i].contacts.size() == (i < 2 ? 12 : 6));
        CHECK(referee.verdicts[i].contacts[0].contact.pellet == 12 * i);
        CHECK(referee.verdicts[i].head.continued == (i < 2));
        CHECK(referee.verdicts[i].head.is_final() == (i == 2));
    }
}
