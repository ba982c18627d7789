#include "base/os/files.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/recorded_match.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tools/replay/excerpt.hpp"
#include "tools/replay/export.hpp"

using namespace hantei;
using namespace hantei::test;

namespace {

Game brawl_game() {
    Game game = with_damage();
    game.weapons[sword].kind = MeleeWeapon{.tip_m = 10.5, .duration = Millis(200)};
    game.weapons[rocket].cooldown = Millis(50);
    game.rules.max_bodies = 4;
    return game;
}

/// Both players use every weapon as fast as they can, and faster, until one is dead.
void brawl(Studio& studio, int seed) {
    Dice dice(seed);
    studio.direct = [](int ms, std::vector<Pose>& poses) {
        place(poses[1], {0.15 * std::sin(ms / 100.0), 0, 10});
    };
    for (double ms = 200; ms < 3500; ms += dice.between(10, 120)) {
        studio.run_to(ms);
        const auto weapon = static_cast<std::uint8_t>(dice.between(0, 4));
        if (dice.between(0, 1) < 0.5) {
            studio.answer(ms - 70, ms - 20, weapon);
        } else {
            studio.submit(studio.attack(ms - 70, ms - 20, weapon));
        }
        if (dice.between(0, 1) < 0.5) studio.commit(ms - 70, ms - 20);
    }
    studio.run_to(9000);
}

}  // namespace

TEST_CASE("a replay gives every verdict that the match gave, bit for bit") {
    Studio studio(brawl_game());
    brawl(studio, 1);
    const Replayed result = replay(studio.finish());
    REQUIRE(result.error.empty());
    CHECK(result.summary.is_identical());
    CHECK(result.summary.verdicts == studio.next_number - 1);
    for (const AttackRecord& record : result.records) {
        std::vector<Verdict> given = studio.verdicts;
        std::erase_if(given, [&](const Verdict& verdict) { return verdict.head.number != record.id.number; });
        CHECK(record.replayed == given);
    }
}

TEST_CASE("a verdict that the inputs do not lead to counts as changed") {
    Studio studio;
    studio.run_to(1000);
    Verdict forged = studio.rule(studio.attack(900, 980));
    const Attack second = studio.attack(1000, 1049, sword);
    SECTION("one with no attack") {
        forged.head.number = 77;
        studio.recorder->on_verdict(forged);
    }
    SECTION("one that is missing") {
        studio.recorder->on_command(Referee::instant(1000), Submit{FromPlayer{second_player}, second});
    }
    SECTION("one that differs") {
        studio.recorder->on_command(Referee::instant(1000), Submit{FromPlayer{second_player}, second});
        forged.head.player = second_player;
        forged.head.number = second.number;
        studio.recorder->on_verdict(forged);
    }
    const ReplaySummary summary = replay(studio.finish()).summary;
    CHECK(summary.changed == 1);
    CHECK_FALSE(summary.is_identical());
}

TEST_CASE("another game changes just the verdicts that its change reaches") {
    Studio studio;
    studio.direct = [](int ms, std::vector<Pose>& poses) { place(poses[1], {ms < 1000 ? 0.08 : 0, 0, 10}); };
    studio.run_to(1000);
    studio.submit(studio.attack(950, 980));
    studio.run_to(1500);
    studio.submit(studio.attack(1360, 1480));
    const File file = studio.finish();
    Game other = armed_game();
    const auto changed = [&] {
        std::string ids;
        for (const AttackRecord& record : replay(file, &other).records) {
            if (record.recorded.back().head != record.replayed.back().head) ids += to_string(record.id);
        }
        return ids;
    };
    CHECK(replay(file, &other).summary.is_identical());
    SECTION("a smaller head") {
        other.rigs[head_rig].capsules[0].radius_m = 0.07;
        CHECK(changed() == "1:1");
    }
    SECTION("a lower cap") {
        other.rules.time.max_rewind = Millis(120);
        CHECK(changed() == "1:2");
        CHECK(replay(file, &other).summary.changed == 1);
    }
    SECTION("another tick rate") {
        other.rules.time.tick_rate = {50};
        CHECK_THAT(replay(file, &other).error,
                   ContainsSubstring("tick_hz is 50, but 100 in the recording's game"));
    }
    SECTION("fewer capsules") {
        other.rigs[humanoid_rig].capsules.pop_back();
        CHECK_THAT(replay(file, &other).error, ContainsSubstring("\"humanoid\" has 18 capsules, but 19"));
    }
    SECTION("weapons in another order") {
        std::swap(other.weapons[0], other.weapons[1]);
        CHECK_THAT(replay(file, &other).error, ContainsSubstring("weapon 1 is \"sword\", but \"rifle\""));
    }
}

TEST_CASE("every attack of a brawl can be cut out alone, with the same verdict, health and refusal") {
    Studio studio(brawl_game());
    brawl(studio, GENERATE(2, 3));
    const File file = studio.finish();
    const ScratchFolder folder;
    const std::string whole = folder.write("whole.hrec", as_text(file));
    std::string outcomes;
    for (const AttackRecord& record : replay(file).records) {
        INFO(to_string(record.id));
        const auto excerpt =
            cut_excerpt(whole, {record.id.player, record.id.number}, folder.path("cut.hrec"));
        REQUIRE(excerpt);
        CHECK_FALSE(excerpt->is_from_start);
        Replayed cut = replay(as_bytes(folder.read("cut.hrec")));
        // A swing comes with its attacker's next swings, which cancel it or put it in doubt.
        std::erase_if(cut.records, [&](const AttackRecord& other) {
            return other.id.player == record.id.player && other.id.number > record.id.number &&
                   other.arrival.submit.attack().weapon == sword &&
                   record.arrival.submit.attack().weapon == sword;
        });
        REQUIRE(cut.records.size() == 1);
        CHECK(cut.records[0].replayed == record.recorded);
        CHECK(cut.records[0].rejection.value_or(Rejection{}).limit ==
              record.rejection.value_or(Rejection{}).limit);
        CHECK(cut.summary.is_identical());
        CHECK_FALSE(cut.summary.cut_short);
        outcomes += Referee::word(record.recorded.back());
    }
    for (const char* word : {"hit", "miss", "cooldown", "dead"}) {
        CHECK_THAT(outcomes, ContainsSubstring(word));
    }
}

TEST_CASE("an attack that other attacks crowded out is cut with all that came before it") {
    Game game = armed_game();
    game.rules.max_live_attacks = 1;
    Studio studio(game);
    studio.run_to(1000);
    studio.submit(studio.attack(990, 990, rocket));
    CHECK(studio.word_on(studio.attack(990, 990, rocket)) == "too_many_live");
    studio.run_to(3000);
    const ScratchFolder folder;
    const std::string whole = folder.write("whole.hrec", as_text(studio.finish()));
    CHECK(cut_excerpt(whole, *parse_selector("2"), folder.path("cut.hrec"))->is_from_start);
    const ReplaySummary summary = replay(as_bytes(folder.read("cut.hrec"))).summary;
    CHECK(summary.is_identical());
    CHECK(summary.verdicts == 2);
    CHECK(summary.seconds == Approx(1.5));
    CHECK_THAT(cut_excerpt(whole, *parse_selector("2:1"), folder.path("cut.hrec")).error().message,
               ContainsSubstring("no attack 2:1"));
}

TEST_CASE("an attack is named by player and number, or by its place") {
    CHECK(parse_selector("0:17")->player == PlayerId::host);
    CHECK_FALSE(parse_selector("17")->player);
    for (const char* text : {"", ":", "1:", ":1", "0", "1:0", "-1", "1:2:3", "4294967296:1", "1 "}) {
        CHECK_FALSE(parse_selector(text));
    }
}

TEST_CASE("names stay text in the exports") {
    CHECK(csv_text("a,\"b\"\nc") == "\"a,\"\"b\"\" c\"");
    for (const std::string formula : {"=1+1", "+1", "-1", "@SUM(A1)", " =1"}) {
        CHECK(csv_text(formula) == "\"'" + formula + '"');
    }
    CHECK(csv_text("\t=1") == "\"' =1\"");

    Game game = armed_game();
    game.rigs[head_rig].capsules[0].name = "=A1,\"x\"";
    Studio studio(game);
    studio.run_to(1000);
    studio.submit(studio.attack(900, 980));
    const AttackRecord record = replay(studio.finish()).records.at(0);
    CHECK_THAT(csv_row(record, {game, game}), ContainsSubstring(",2,\"'=A1,\"\"x\"\"\",\"head\","));
    CHECK_THAT(json_line(record, {game, game}), ContainsSubstring(R"("capsule":"=A1,\"x\"")"));
}
