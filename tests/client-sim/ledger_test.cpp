#include "client-sim/match/ledger.hpp"

#include "tests/client-sim/arena.hpp"
#include "tests/support/catch.hpp"

// A measure is worth its zeroes only if it can be made to show something else.

using namespace hantei;
using namespace hantei::sim;

namespace {

constexpr hantei_player player = 1;
constexpr hantei_entity target = 2, bystander = 3;

/// A ledger of shots at one body that stands still: a grunt, unless it is given another.
struct Books {
    Game game = test::arena();
    Oracle oracle{game};
    Archive archive;
    Report report;
    Ledger ledger{oracle, archive, {}, report, 0};
    hantei_attack_contact contact{};

    explicit Books(std::uint32_t rig = test::grunt, const PartMask& parts_off = {}) {
        Sample body{target, rig, {.parts_off = parts_off}, {5, 0, 10}};
        Puppet(game.rigs[rig]).pose({}, body.ends);
        for (const std::int64_t tick : {0, 2}) {
            archive.add(std::make_shared<Snapshot>(Snapshot{tick, {body}}));
        }
        contact.entity = target;
        contact.hit = true;
    }

    [[nodiscard]] hantei_verdict verdict(hantei_outcome outcome) const {
        hantei_verdict made{};
        made.number = 1;
        made.player = player;
        made.outcome = outcome;
        made.contacts = &contact;
        made.contact_count = outcome == HANTEI_HIT ? 1 : 0;
        return made;
    }

    /// Past the head's centre by `off_m`.
    void shoot(double off_m, hantei_outcome predicted, bool is_drawn = true) {
        const hantei_verdict prediction = verdict(predicted);
        Act act{1, 0, test::rifle, 0, {{5 + off_m, 1.65, 5}, {0, 0, 1}}, {}, {{target, 0, 2, 0}}, {}};
        act.fire = 10;
        if (!is_drawn) act.drawn.clear();
        ledger.made(player, 1, act, &prediction, {});
    }

    /// That of a shot which is not off at all.
    [[nodiscard]] static hantei_launch launch() {
        hantei_launch made{};
        made.number = 1;
        made.player = player;
        made.attacker = 1;
        made.origin = {5, 1.65, 5};
        made.direction = {0, 0, 1};
        return made;
    }

    void rule(const hantei_verdict& ruled) {
        ledger.attacker_heard(ruled, {});
        ledger.host_heard(ruled, {});
        ledger.settle();
    }
};

}  // namespace

TEST_CASE_METHOD(Books, "A seen hit that is ruled as predicted is confirmed, and nothing else") {
    shoot(0, HANTEI_HIT);
    rule(verdict(HANTEI_HIT));
    CHECK(ledger.is_empty());
    CHECK(report.seen_hits == 1);
    CHECK(report.seen_hits_confirmed == 1);
    CHECK(report.lost + report.duplicated + report.false_hits + report.mispredicted + report.differs_wrong ==
          0);
}

TEST_CASE_METHOD(Books, "A hit on another body confirms nothing, and is a false hit") {
    shoot(0, HANTEI_HIT);
    contact.entity = bystander;
    rule(verdict(HANTEI_HIT));
    CHECK(report.seen_hits == 1);
    CHECK(report.seen_hits_confirmed == 0);
    CHECK(report.false_hits == 1);
}

TEST_CASE_METHOD(Books, "A seen miss that is ruled a hit is false, unless it was clamped") {
    shoot(0.2, HANTEI_MISS);
    hantei_verdict ruled = verdict(HANTEI_HIT);
    ruled.clamped = GENERATE(false, true);
    rule(ruled);
    CHECK(report.false_hits == (ruled.clamped ? 0 : 1));
    CHECK(report.mispredicted == (ruled.clamped ? 0 : 1));
    CHECK(report.clamped == (ruled.clamped ? 1 : 0));
}

TEST_CASE("A judge that ignores masks makes a false hit, also where the body is hit all the same") {
    // The shot goes through the helmet into the head. The verdict names the helmet, or else the head.
    const auto named = GENERATE(test::head, test::helmet);
    const auto off = GENERATE(test::head, test::left_arm, test::helmet);
    Books books(test::zombie, PartMask().set(off));
    books.contact.part = named;
    books.shoot(0, HANTEI_HIT);
    books.rule(books.verdict(HANTEI_HIT));
    CHECK(books.report.false_hits == (off == test::head || off == named ? 1 : 0));
}

TEST_CASE("A hit on armour is confirmed only by a contact with that very part") {
    Books books(test::zombie);
    books.contact.part = GENERATE(test::head, test::helmet);
    books.shoot(0, HANTEI_HIT);
    books.rule(books.verdict(HANTEI_HIT));
    CHECK(books.report.solid_hits == 1);
    CHECK(books.report.solid_hits_confirmed == (books.contact.part == test::helmet ? 1 : 0));
}

TEST_CASE_METHOD(Books, "A graze counts for neither side") {
    const hantei_outcome outcome = GENERATE(as<hantei_outcome>{}, HANTEI_HIT, HANTEI_MISS);
    shoot(0.15, outcome);
    rule(verdict(outcome));
    CHECK(report.grazes == 1);
    CHECK(report.seen_hits + report.false_hits == 0);
}

TEST_CASE_METHOD(Books, "One bit of a contact is a misprediction, which the library should have noticed") {
    shoot(0, HANTEI_HIT);
    contact.normal.z = -0.0;
    hantei_verdict ruled = verdict(HANTEI_HIT);
    ruled.differs = GENERATE(false, true);
    rule(ruled);
    CHECK(report.mispredicted == 1);
    CHECK(report.differs_wrong == (ruled.differs ? 0 : 1));
}

TEST_CASE_METHOD(Books, "A refused hit is counted by its reason, and is not confirmed") {
    shoot(0, HANTEI_HIT);
    hantei_verdict ruled = verdict(HANTEI_REFUSED);
    ruled.reason = HANTEI_REASON_COOLDOWN;
    rule(ruled);
    CHECK(report.refused == Reasons{{"cooldown", 1}});
    CHECK(report.seen_hits - report.seen_hits_confirmed == 1);
}

TEST_CASE_METHOD(Books, "A refusal as dead is set apart only if that very life had ended before the shot") {
    const auto [life, tick, is_right] =
        GENERATE(table<std::uint16_t, double, bool>({{0, 9, true}, {0, 11, false}, {1, 9, false}}));
    shoot(0, HANTEI_HIT);
    ledger.life_ended(1, life, tick);
    hantei_verdict ruled = verdict(HANTEI_REFUSED);
    ruled.reason = HANTEI_REASON_DEAD;
    rule(ruled);
    CHECK(report.fired_dead == (is_right ? 1 : 0));
    CHECK(report.refused["dead"] == (is_right ? 0 : 1));
    CHECK(report.seen_hits == (is_right ? 0 : 1));
}

TEST_CASE_METHOD(Books, "An attack is lost unless both its attacker and the host get a verdict") {
    shoot(0, HANTEI_HIT);
    SECTION("the attacker alone") {
        ledger.attacker_heard(verdict(HANTEI_HIT), {});
    }
    SECTION("the host alone") {
        ledger.host_heard(verdict(HANTEI_HIT), {});
    }
    SECTION("unanswered") {
        rule(verdict(HANTEI_UNANSWERED));
    }
    ledger.close();
    CHECK(report.lost == 1);
}

TEST_CASE_METHOD(Books, "A second final verdict is a duplicate, before or after the attack is scored") {
    shoot(0, HANTEI_HIT);
    const bool comes_early = GENERATE(false, true);
    if (comes_early) ledger.attacker_heard(verdict(HANTEI_HIT), {});
    rule(verdict(HANTEI_HIT));
    if (!comes_early) ledger.attacker_heard(verdict(HANTEI_HIT), {});
    CHECK(report.duplicated == 1);
}

TEST_CASE_METHOD(
    Books, "An accepted attack has one launch at each listener before its verdicts, and a refused one none") {
    const int at_host = GENERATE(0, 1, 2);
    const bool is_refused = GENERATE(false, true), is_late = GENERATE(false, true);
    shoot(0, HANTEI_HIT);
    if (is_late) ledger.host_heard(verdict(HANTEI_PENDING), {});
    for (int i = 0; i < at_host; ++i) {
        ledger.host_heard(launch());
    }
    if (!is_refused) ledger.attacker_heard(launch());
    rule(verdict(is_refused ? HANTEI_REFUSED : HANTEI_HIT));
    const bool is_right = is_refused ? at_host == 0 : at_host == 1 && !is_late;
    CHECK(report.launches_wrong == (is_right ? 0 : 1));
}

TEST_CASE_METHOD(Books, "A launch must repeat the attack's aim, and it and each verdict the tag") {
    enum class Fault : std::uint8_t { none, origin, launch_tag, verdict_tag };
    const Fault fault = GENERATE(Fault::none, Fault::origin, Fault::launch_tag, Fault::verdict_tag);
    shoot(fault == Fault::origin ? 0.001 : 0, HANTEI_HIT);
    hantei_launch heard = launch();
    ledger.host_heard(heard);
    heard.tag = fault == Fault::launch_tag ? 7 : 0;
    ledger.attacker_heard(heard);
    hantei_verdict ruled = verdict(HANTEI_HIT);
    ruled.tag = fault == Fault::verdict_tag ? 7 : 0;
    rule(ruled);
    CHECK(report.launches_wrong == (fault == Fault::origin ? 1 : 0));
    CHECK(report.tags_wrong == (fault >= Fault::launch_tag ? 1 : 0));
}

TEST_CASE("A body is no sure hit for a fire if as many others as it can be in may reach it meanwhile") {
    const Game game = test::arena();
    Stacks stacks(game);
    const auto [others, others_view, sure] =
        GENERATE(table<int, double, std::size_t>({{3, 10, 1}, {4, 10, 0}, {4, 200, 1}}));
    stacks.add({.weapon = test::fire, .view = 0}, {{target}, {target}}, {});
    for (int i = 0; i < others; ++i) {
        stacks.add({.weapon = test::fire, .view = others_view}, {{}, {target}}, {});
    }
    std::size_t burns = 0, hits = 0;
    stacks.drain(never, [&](const Stacks::Burn& burn) {
        burns += burn.seen.unchecked == nullptr ? 1 : 0;
        hits += burn.seen.sure.size();
    });
    CHECK(burns == sure + static_cast<std::size_t>(others));
    CHECK(hits == sure);
}

TEST_CASE("A hit on a body that was not drawn is false unless it is inexact and the shot met the body") {
    const bool is_inexact = GENERATE(false, true), is_on_target = GENERATE(false, true);
    Books books;
    books.shoot(is_on_target ? 0 : 1, HANTEI_MISS, false);
    hantei_verdict hit = books.verdict(HANTEI_HIT);
    hit.inexact = is_inexact;
    books.rule(hit);
    CHECK(books.report.false_hits == (is_inexact && is_on_target ? 0 : 1));
}
