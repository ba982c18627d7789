#include <map>

#include "tests/support/referee.hpp"

using namespace hantei;
using namespace hantei::test;

namespace {

constexpr std::uint8_t fire = 4;

Game burning_game(std::uint8_t max_stacks) {
    Game game = armed_game();
    const HazardWeapon hazard{.radius_m = 1.2,
                              .range_m = 15,
                              .duration = Millis(600),
                              .pulse = Millis(100),
                              .spreads = true,
                              .max_stacks = max_stacks};
    game.weapons.push_back({"fire", 2, Millis{0}, damage_layer, 5, {}, hazard});
    return game;
}

/// The host sets a row of ten bodies on fire every 50 ms, twenty times.
void burn(Referee& referee) {
    referee.direct = [&](int /*ms*/, std::vector<Pose>& poses) {
        for (std::uint32_t entity = 3; entity <= 11; ++entity) {
            poses.push_back(head_at(referee.game, entity, {entity - 2.0, 0, 10}));
        }
    };
    for (int ms = 100; ms < 1100; ms += 50) {
        referee.run_to(ms);
        referee.submit(referee.attack(ms - 20, ms, fire), PlayerId::host);
    }
    referee.run_to(2000);
}

}  // namespace

TEST_CASE("a body is in no more of one weapon's hazards at once than max_stacks") {
    const auto [max_stacks, expected] = GENERATE(std::pair(1, 1), std::pair(3, 3), std::pair(0, 12));
    Referee referee(burning_game(static_cast<std::uint8_t>(max_stacks)));
    burn(referee);
    std::map<EntityId, int> stacks;
    int most = 0, inexact = 0, hits = 0;
    for (const Verdict& verdict : referee.verdicts) {
        for (const RuledContact& ruled : verdict.contacts) {
            int& stack = stacks[ruled.contact.entity];
            stack += ruled.contact.kind == ContactKind::entered ? 1 : 0;
            stack -= ruled.contact.kind == ContactKind::left ? 1 : 0;
            most = std::max(most, stack);
        }
        inexact += verdict.head.is_final() && verdict.head.inexact ? 1 : 0;
        hits += verdict.head.outcome == Outcome::hit ? 1 : 0;
    }
    CHECK(stacks.size() == 10);
    CHECK((max_stacks == 0 ? most >= expected : most == expected));
    CHECK((inexact > 0) == (max_stacks > 0));
    // A fire that ends makes room for another.
    CHECK(hits > max_stacks);
}

TEST_CASE("fires that wait for a body do not all enter it in turn") {
    Game game = burning_game(2);
    std::get<HazardWeapon>(game.weapons[fire].kind).pulse = Millis(500);
    Referee referee(game);
    burn(referee);
    int doses = 0;
    for (const Verdict& verdict : referee.verdicts) {
        for (const RuledContact& ruled : verdict.contacts) {
            doses += ruled.contact.entity == EntityId{2} && ruled.contact.damage > 0 ? 1 : 0;
        }
    }
    // The twenty fires burn for 1.6 s, in which four pulses begin.
    CHECK(doses >= 4);
    CHECK(doses <= 2 * 4);
}

TEST_CASE("steps that are put off give the same verdicts in the same order") {
    Referee at_once(burning_game(3)), put_off(burning_game(3));
    put_off.match.defer_steps();
    burn(at_once);
    burn(put_off);
    CHECK(at_once.verdicts.size() > 20);
    CHECK(at_once.verdicts == put_off.verdicts);
}

TEST_CASE("one piece of work steps one attack") {
    Referee referee(burning_game(0));
    referee.match.defer_steps();
    referee.run_to(100);
    for (int i = 0; i < 5; ++i) {
        referee.submit(referee.attack(80, 100, fire), PlayerId::host);
    }
    referee.run_to(110);
    int pieces = 0;
    while (referee.match.work()) {
        ++pieces;
    }
    // The last piece ends the pass.
    CHECK(pieces == 6);
}
