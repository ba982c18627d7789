#include "base/os/files.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/tools/replay/duel.hpp"
#include "tests/tools/replay/told.hpp"
#include "tools/replay/excerpt.hpp"

using namespace hantei;
using namespace hantei::test;

TEST_CASE("A move's explanation names the hitbox that hit, and a box that it passed") {
    Duel duel;
    duel.has_door = true;
    duel.fight();
    expect(duel, {R"(its hitbox "low" passed through a box of body 3 (wood))",
                  R"(its hitbox "high" hit the capsule "head" of body 2)", "Cover: no."});
}

TEST_CASE("A move's miss is measured from each hitbox, within its window alone") {
    Duel duel;
    // The head lies on the line from where "low" ends to where "high" begins, which nothing sweeps.
    duel.victim_root = {1, -0.3, 1.5};
    duel.fight();
    const AttackRecord record = expect(duel, {R"(to its hitbox "high", after 300)"});
    CHECK(record.nearest.value().gap_m == Approx(0.3 - 0.1 - 0.03).margin(0.0005));
}

TEST_CASE("A guard that a move goes past is told as that") {
    Duel duel([](Weapon&, MeleeWeapon& move) { move.on_guard = StopOrPass::pass; });
    duel.flags = pose_flags::blocking;
    duel.fight();
    expect(duel, {"the guard of player 2",
                  R"(was turned aside by the capsule "head" of body 2, which was guarding,)"});
}

TEST_CASE("A defence on the victim's timeline is told as in time, or as too late") {
    const auto play = [](std::uint16_t flags, int from_ms, std::initializer_list<const char*> phrases) {
        Duel duel([](Weapon& weapon, MeleeWeapon&) { weapon.defence = Millis{200}; });
        duel.flags = flags;
        duel.flags_from_ms = from_ms;
        duel.fight(PlayerId::host);
        expect(duel, phrases);
    };
    // "high" touches the head at about 1243 ms.
    play(pose_flags::invulnerable, 1350,
         {"was dodged by player 2", "dodged in time on its own screen",
          "reached the server only after the contact"});
    play(pose_flags::blocking, 1350, {"which guarded in time on its own screen"});
    play(pose_flags::invulnerable, 1500, {R"("high" hit)", "up to 200 ms (defence_ms)"});
}

TEST_CASE("A move that a late dodge decided is cut out with its victim's lag") {
    Duel duel([](Weapon& weapon, MeleeWeapon&) { weapon.defence = Millis{200}; });
    duel.flags = pose_flags::invulnerable;
    duel.flags_from_ms = 1350;
    duel.fight(PlayerId::host);
    const ScratchFolder folder;
    const std::string whole = folder.write("whole.hrec", as_text(duel.finish()));
    const auto excerpt = cut_excerpt(whole, {PlayerId::host, 1}, folder.path("cut.hrec"));
    REQUIRE(excerpt);
    CHECK_FALSE(excerpt->is_from_start);
}

TEST_CASE("A player's move on its live pose says why it is inexact") {
    Duel duel([](Weapon&, MeleeWeapon& move) {
        move.hitboxes[1].track.clear();
        move.hitboxes[1].capsule = "head";
    });
    duel.fight();
    const AttackRecord record = expect(duel, {"its hitboxes follow the attacker's pose"});
    CHECK(record.nearest.value().gap_m == Approx(0.7 - 0.1 - 0.05).margin(0.0005));
}

TEST_CASE("A move that the next one cancels says so, and is cut out with that one") {
    Duel duel;
    duel.play_to(1000);
    duel.strike();
    duel.play_to(1250);
    duel.strike();
    duel.play_to(3000);
    const ScratchFolder folder;
    const std::string whole = folder.write("whole.hrec", as_text(duel.finish()));
    const auto excerpt = cut_excerpt(whole, {first_player, 1}, folder.path("cut.hrec"));
    REQUIRE(excerpt);
    CHECK_FALSE(excerpt->is_from_start);
    const std::vector<AttackRecord> cut = records_of(as_bytes(folder.read("cut.hrec")));
    REQUIRE(cut.size() == 2);
    expect(cut[0], duel.game, {"it was cancelled by its attacker's next swing"});
}
