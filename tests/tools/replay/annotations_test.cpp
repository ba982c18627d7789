// What a match only records: display names, withheld bodies, and clients' reports on their predictions.

#include "base/os/files.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/tools/replay/told.hpp"
#include "tools/replay/attack_query.hpp"
#include "tools/replay/excerpt.hpp"
#include "tools/replay/export.hpp"
#include "tools/replay/player_summary.hpp"

using namespace hantei;
using namespace hantei::test;

namespace {

constexpr EntityId second_body{2};

struct Annotated : Studio {
    void order(const MatchCommand& command) { match.apply(instant(now_ms), command); }
    void name(std::variant<PlayerId, EntityId> subject, std::string_view text) {
        order(*SetName::of(subject, text));
    }
    void shoot(double at_ms, const WithheldBodies& withheld = {}, double lag_ms = 100) {
        run_to(at_ms);
        order(Submit{FromPlayer{first_player, rtt}, attack(at_ms - lag_ms, at_ms - 20), std::nullopt,
                     withheld});
    }
    [[nodiscard]] std::string csv(const AttackRecord& record) const { return csv_row(record, {game, game}); }
};

}  // namespace

TEST_CASE_METHOD(Annotated, "an attack is told, exported and found by the names of its time") {
    name(first_player, "xX_ada");
    name(second_player, "böb");
    shoot(1000);
    name(second_body, "Bob's turret");
    name(first_player, "");
    shoot(2000);
    const std::vector<AttackRecord> records = records_of(finish());
    expect(records.at(0), game,
           {"xX_ada's rifle hit böb in the head", "by body 1 of xX_ada (player 1)",
            "belongs to böb (player 2)", "Dodge: no. böb was not"});
    expect(records.at(1), game, {"Player 1's rifle hit Bob's turret in the head"});
    CHECK_THAT(csv(records[0]), ContainsSubstring(R"(,"xX_ada","böb",)"));

    const auto found = [&](const AttackQuery& query) {
        return std::pair(query.matches(records[0], game), query.matches(records[1], game));
    };
    CHECK(found({.player = "XX_Ada"}) == std::pair(true, false));
    CHECK(found({.player = "ada"}) == std::pair(false, false));
    CHECK(found({.player = "1"}) == std::pair(true, true));
    CHECK(found({.victim = "böb"}) == std::pair(true, true));
    CHECK(found({.victim = "bob's turret"}) == std::pair(false, true));
    PlayerSummary summary(game);
    summary.add(records[0]);
    CHECK(summary.reports().at(0).total.at(0) == "xX_ada (player 1)");
}

TEST_CASE_METHOD(Annotated, "a name that a spreadsheet would run stays text") {
    name(first_player, R"(=HYPERLINK("x","y"))");
    name(second_player, " @SUM(1,2)");
    shoot(1000);
    CHECK_THAT(csv(records_of(finish()).at(0)),
               ContainsSubstring(R"csv(,"'=HYPERLINK(""x"",""y"")","' @SUM(1,2)",)csv"));
}

TEST_CASE_METHOD(Annotated, "a recording whose name would drive a terminal is refused") {
    order(SetName{first_player, {'\x1B', '[', '2', 'J'}});
    CHECK_THAT(replay(finish()).error, ContainsSubstring("out of range"));
}

TEST_CASE_METHOD(Annotated, "a client's report joins its attack for two seconds after the verdict") {
    shoot(1000);
    shoot(1500);
    run_to(3400);
    for (const AttackNumber number : {1, 2, 77}) {
        order(InexactReport{first_player, number, Inexact::uncertain_view});
    }
    const std::vector<AttackRecord> records = records_of(finish());
    CHECK_FALSE(records.at(0).report);
    expect(records.at(1), game,
           {"which the attacker's screen may have shown otherwise",
            "could not tell the server exactly what was on its screen"});
    CHECK(has_trait(records[1], "inexact"));
    CHECK_THAT(
        json_line(records[1], {game, game}),
        ContainsSubstring(R"("inexact":true)") && ContainsSubstring(R"("inexact_cause":"uncertain_view")"));
}

TEST_CASE_METHOD(Annotated, "a withheld body is told as not on the attacker's screen") {
    SECTION("when it is hit") {
        shoot(1000, {second_body});
        const AttackRecord record = expect(
            *this, {"hit player 2 in the head for 100.0 damage; player 2 was not on the attacker's screen",
                    "The server had withheld player 2 from the attacker's game"});
        CHECK(has_trait(record, "withheld"));
    }
    SECTION("when a clamp asks what the screen showed") {
        shoot(1000, {second_body}, 300);
        expect(*this,
               {"player 2 was not on the attacker's screen", "as its game reported that, it hit nobody"});
    }
    SECTION("and is not taken for the target while another body is in view") {
        direct = [this](int, std::vector<Pose>& poses) {
            place(poses[1], {0.15, 0, 10});
            poses.push_back(head_at(game, 3, {-0.35, 0, 10}));
        };
        shoot(1000, {second_body});
        expect(*this, {"missed body 3 (head) by 250 mm"});
    }
}

TEST_CASE_METHOD(Annotated, "an excerpt keeps the names and a late report") {
    name(first_player, "Ada");
    shoot(3000);
    run_to(4500);
    order(InexactReport{first_player, 1, Inexact::withheld_body, second_body});
    run_to(6000);
    const ScratchFolder folder;
    REQUIRE(cut_excerpt(folder.write("whole.hrec", as_text(finish())), {first_player, 1},
                        folder.path("cut.hrec")));
    Replayed cut;
    const auto summary = Recording::open(folder.path("cut.hrec"))->replay(cut);
    CHECK(summary->ticks < 160);
    expect(cut.records.at(0), game,
           {"Ada's rifle", "screen, as the attacker's game reported.\n",
            "had not been sent player 2 when the attack met that body"});
}
