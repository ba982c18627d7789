// Most tests here play the same match twice: once on a clean link, and once with a burst of the host's
// packets lost. The link had lost nothing before, so there is no parity, and the resend takes a round trip.

#include "tests/support/match_network.hpp"
#include "tests/support/recorded_match.hpp"

using namespace hantei;
using namespace hantei::test;

namespace {

constexpr int burst_ms = 40, resend_ms = 200;
constexpr EntityId target{2};

/// A host whose packets reach the server at once, and whose acknowledgements are slow. The target is in the
/// player's line of fire only during the burst.
struct Burst : Network {
    Burst(Deployment mode, bool is_lossy) : Network(with_damage()), loses(is_lossy) {
        deployment = mode;
        // So the player draws the very ticks that the server lacks.
        broadcasts = true;
        host = &join(claims(Role::host));
        player = mode == Deployment::hosted ? &join(claims(Role::player, 1)) : &join_through(*host, 1);
        observer = &join(claims(Role::observer, 9));
        run(3000);
        first_lost = tick + 31;
    }

    [[nodiscard]] bool is_in_burst(std::int64_t number) const {
        return number >= first_lost && number < first_lost + burst_ms / 10;
    }
    /// Counted from the last tick before the burst, which is 300 ms after the constructor.
    void run_to(int ms) { run(static_cast<int>(first_lost - 1 - tick) * 10 + ms); }
    /// How long the player waits for its final verdict.
    Nanos wait_for_verdict() {
        const Instant start = now;
        while (player->finals(1).empty() && now - start < Millis(8000)) {
            run(10);
        }
        return now - start;
    }

    void on_datagram(Way way, const Address& /*address*/, Bytes /*datagram*/) override { last_way = way; }
    FixedVector<Nanos, 2> delays(const Peer& peer) override {
        if (&peer != host) return Network::delays(peer);
        if (last_way == Way::to_peer) return {Millis(resend_ms)};
        if (loses && is_in_burst(tick)) return {};
        return {Nanos{0}};
    }
    [[nodiscard]] Pose host_pose(std::uint32_t entity) const override {
        Pose pose =
            head_at(*game, entity, {dodges && entity == 2 && !is_in_burst(tick) ? 3 : 0, 0, 10.0 * entity});
        direct(pose);
        return pose;
    }
    void before_frame(Peer& peer) override {
        if (&peer == host) before_tick();
    }

    bool loses;
    bool dodges = true;
    std::int64_t first_lost = 1 << 20;
    Way last_way{};
    std::function<void(Pose&)> direct = [](Pose&) {};
    std::function<void()> before_tick = [] {};
    Peer *host = nullptr, *player = nullptr, *observer = nullptr;
};

/// Gives the match the tick at `ms` now. With `after_ms` it is early, and the host sent that tick before it.
void give_tick(Referee& referee, int ms, std::optional<int> after_ms = {}) {
    std::vector<Pose> poses{head_at(referee.game, 1, {0, 0, 0}), head_at(referee.game, 2, {0, 0, 10})};
    referee.direct(ms, poses);
    for (const Pose& pose : poses) {
        Samples part{referee.epoch, referee.time(ms).tick(), 2, {{&pose.head, 1}, pose.ends}};
        if (after_ms) part.early_after = referee.time(*after_ms).tick();
        referee.match.apply(Referee::instant(referee.now_ms), part);
    }
}

void give_early_ticks(Referee& referee, int first_ms, int last_ms) {
    for (int ms = first_ms; ms <= last_ms; ms += 10) {
        referee.now_ms = ms;
        give_tick(referee, ms, ms - 10);
    }
}

}  // namespace

TEST_CASE("a shot waits for a lost burst only if its view is in it, and gets the verdict of a clean link") {
    std::size_t waited = 0, hits = 0, overtook = 0;
    for (int ms = 0; ms <= resend_ms; ms += 10) {
        INFO(ms);
        Burst clean(Deployment::hosted, false), lossy(Deployment::hosted, true);
        for (Burst* match : {&clean, &lossy}) {
            match->run_to(ms);
            match->shoot(*match->player, 2);
        }
        const Nanos usual = clean.wait_for_verdict(), taken = lossy.wait_for_verdict();
        REQUIRE(clean.player->verdicts.size() == 1);
        CHECK(lossy.player->verdicts == clean.player->verdicts);

        const VerdictHead& head = clean.player->verdicts[0].head;
        const std::int64_t viewed = head.asked.tick().number;
        if (lossy.is_in_burst(viewed) || lossy.is_in_burst(viewed + 1)) {
            waited += taken > usual ? 1 : 0;
        } else {
            CHECK(taken == usual);
            overtook += viewed > lossy.first_lost ? 1 : 0;
        }
        hits += head.outcome == Outcome::hit ? 1 : 0;
    }
    CHECK(waited >= 4);
    CHECK(hits >= 3);
    CHECK(overtook >= 5);
}

TEST_CASE("rockets and swings that cross a lost burst end as on a clean link, and as predicted") {
    const Deployment mode = GENERATE(Deployment::hosted, Deployment::sidecar);
    Burst clean(mode, false), lossy(mode, true);
    for (Burst* match : {&clean, &lossy}) {
        for (int ms = -200; ms <= 200; ms += 10) {
            match->run_to(ms);
            match->shoot(*match->player, 2, ms == 0 ? sword : rocket);
        }
        match->run(8000);
    }
    const auto by_number = [](std::vector<Verdict> verdicts) {
        std::ranges::stable_sort(verdicts, {}, [](const Verdict& verdict) { return verdict.head.number; });
        return verdicts;
    };
    const auto expected = by_number(clean.player->verdicts), given = by_number(lossy.player->verdicts);
    REQUIRE(given.size() == expected.size());
    std::size_t on_target = 0;
    for (std::size_t i = 0; i < given.size(); ++i) {
        INFO(expected[i].head.number);
        CHECK(given[i].head == expected[i].head);
        CHECK(std::ranges::equal(given[i].contacts, expected[i].contacts, {}, &RuledContact::contact,
                                 &RuledContact::contact));
        on_target += !given[i].contacts.empty() && given[i].contacts[0].contact.entity == target ? 1 : 0;
    }
    CHECK(on_target >= 3);
    CHECK(lossy.player->differing == 0);
}

TEST_CASE("an observer gets the snapshots after a lost burst at once, and those in it afterward") {
    Burst match(Deployment::hosted, true);
    const History& seen = match.observer->client->history();
    match.run_to(burst_ms + 50);
    CHECK(seen.newest_closed() >= Tick{match.first_lost + burst_ms / 10});
    CHECK_FALSE(seen.is_closed(Tick{match.first_lost}));
    match.run(2 * resend_ms);
    for (Tick tick = seen.oldest_tick(); tick <= seen.newest_closed(); tick = tick + 1) {
        CHECK(seen.is_closed(tick));
    }
}

TEST_CASE("the host's own attack in a lost burst is judged once, before its next, and holds back no tick") {
    Burst match(Deployment::hosted, true);
    for (const int ms : {20, burst_ms + 20}) {
        match.run_to(ms);
        const Aim aim = aim_of({0, head_height_m, 10}, {0, 0, 1});
        REQUIRE(match.host->host->attack({EntityId{1}, rifle, aim}, {}, match.now));
    }
    match.run(50);
    CHECK(match.observer->client->history().newest_closed() > Tick{match.first_lost + burst_ms / 10 + 2});
    CHECK(match.observer->finals(0).empty());
    match.run(1000);
    CHECK(match.host->finals(0) == std::vector<std::string>{"1:hit", "2:hit"});
}

TEST_CASE("health and respawns around a lost burst reach the lives that they do on a clean link") {
    const int respawn = GENERATE(range(-1, 7));
    Burst match(Deployment::hosted, true);
    match.dodges = false;
    const std::int64_t respawn_tick = match.first_lost + respawn;
    match.direct = [&](Pose& pose) {
        pose.head.life = pose.head.entity == target && match.tick >= respawn_tick ? 1 : 0;
    };
    // A kill for the old life, and then health that is set before the new life is posed.
    const bool is_healed = GENERATE(false, true);
    match.before_tick = [&] {
        if (match.tick == respawn_tick - 1) REQUIRE(match.host->host->set_health(target, 0));
        if (match.tick == respawn_tick && is_healed) REQUIRE(match.host->host->set_health(target, 300));
    };
    match.run_to(1000);
    match.shoot(*match.player, 2);
    match.wait_for_verdict();
    REQUIRE(match.player->finals(1) == std::vector<std::string>{"1:hit"});
    CHECK(match.player->verdicts[0].contacts[0].health == (is_healed ? 200 : 900));
}

TEST_CASE("an id that passes to a new body within a lost burst does not keep the old body's wounds") {
    Burst match(Deployment::hosted, true);
    match.before_tick = [&] { match.bodies = match.tick == match.first_lost + 1 ? 2 : 3; };
    for (const int ms : {-200, 1000}) {
        match.run_to(ms);
        match.shoot(*match.player, 3);
    }
    match.run(200);
    REQUIRE(match.player->finals(1) == std::vector<std::string>{"1:hit", "2:hit"});
    CHECK(match.player->verdicts[1].contacts[0].health == 900);
}

TEST_CASE("a map change in or just after a lost burst leaves no old tick in the new map") {
    Burst match(Deployment::hosted, true);
    match.run_to(GENERATE(20, burst_ms, burst_ms + 30));
    match.first_lost = 1;
    match.tick = GENERATE(0, 20);
    match.run(100);
    match.loses = false;
    match.run(1500);
    match.shoot(*match.player, 3);
    match.wait_for_verdict();
    CHECK(match.player->finals(1) == std::vector<std::string>{"1:hit"});
    CHECK(match.observer->client->history().newest_tick() <= Tick{match.tick});
}

TEST_CASE("a rocket does not wait for a tick that the host skipped, though an older tick is still missing") {
    Burst match(Deployment::hosted, true);
    match.dodges = false;
    match.run_to(burst_ms + 110);
    // Its view is after the burst, and it hits in the tick that follows the one that is skipped.
    match.before_tick = [&] { match.tick += match.tick == match.first_lost + 16 ? 1 : 0; };
    const Aim aim = aim_of({0, head_height_m, 18.4}, {0, 0, 1});
    REQUIRE(match.host->host->attack({EntityId{1}, rocket, aim}, {}, match.now));
    match.run(60);
    CHECK_FALSE(match.observer->client->history().is_closed(Tick{match.first_lost}));
    CHECK(match.observer->finals(0) == std::vector<std::string>{"1:hit"});
}

TEST_CASE("a match with a hole keeps its clock, and its recording replays the same") {
    Studio studio;
    studio.run_to(510);
    // The tick at 520 ms is lost, and the host never sends the one at 530.
    studio.now_ms = 540;
    give_tick(studio, 540, 520);
    give_early_ticks(studio, 550, 580);
    studio.submit(studio.attack(520, 580));
    give_early_ticks(studio, 590, 700);
    studio.answer(650, 700);
    REQUIRE(studio.verdicts.size() == 1);
    CHECK(studio.verdicts[0].head.player == second_player);
    CHECK(studio.match.latest_early_tick() == studio.time(520 + 350).tick());

    give_tick(studio, 520);
    CHECK(studio.match.clock().now(Referee::instant(700)) == studio.time(700));
    REQUIRE(studio.verdicts.size() == 2);
    CHECK(Referee::word(studio.verdicts[1]) == "hit");

    const Replayed replayed = replay(studio.finish());
    CHECK(replayed.summary.verdicts == 2);
    CHECK(replayed.summary.is_identical());
}

TEST_CASE("an attacker who died within a hole is held to the tick of its death") {
    const int death_ms = GENERATE(520, 550);
    Referee referee;
    referee.direct = [&](int ms, std::vector<Pose>& poses) {
        if (ms >= death_ms) poses[0].head.flags |= pose_flags::dead;
    };
    referee.run_to(510);
    give_early_ticks(referee, 560, 570);
    referee.submit(referee.attack(500, 540));
    give_early_ticks(referee, 580, 700);
    CHECK(referee.verdicts.empty());
    for (int ms = 520; ms <= 550; ms += 10) {
        give_tick(referee, ms);
    }
    REQUIRE(referee.verdicts.size() == 1);
    CHECK(Referee::word(referee.verdicts[0]) == (death_ms == 520 ? "dead" : "hit"));
}

TEST_CASE("a swing that waits at a hole for longer than the rewind cap is not taken for a silent player's") {
    Referee referee;
    referee.run_to(510);
    referee.submit(referee.attack(450, 510, sword));
    for (int ms = 530; ms <= 850; ms += 10) {
        give_early_ticks(referee, ms, ms);
        referee.commit(ms - 60, ms);
    }
    CHECK(referee.verdicts.empty());
    give_tick(referee, 520);
    REQUIRE(referee.verdicts.size() == 1);
    CHECK(Referee::word(referee.verdicts[0]) == "miss");
    CHECK_FALSE(referee.verdicts[0].head.clamped);
}

TEST_CASE("an attack on a hole that is never filled is refused by name at its deadline") {
    Referee referee;
    referee.run_to(510);
    give_early_ticks(referee, 530, 580);
    referee.submit(referee.attack(520, 580));
    referee.match.wait_until(Referee::instant(1070));
    CHECK(referee.verdicts.empty());
    referee.match.wait_until(Referee::instant(1080));
    REQUIRE(referee.verdicts.size() == 1);
    CHECK(referee.verdicts[0].head.reason == Rejection{Rule::tick_not_closed}.reason());
}
