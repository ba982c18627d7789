#include "tests/support/referee.hpp"

namespace hantei::test {
namespace {

constexpr std::uint8_t mine = 4;

Game game_with_blasts() {
    Game game = armed_game();
    game.weapons[rocket].kind =
        ProjectileWeapon{.speed_mps = 10, .explosion = Explosion{.radius_m = 1, .damage = 50}};
    game.weapons.push_back(game.weapons[rocket]);
    std::get<ProjectileWeapon>(game.weapons[mine].kind).remote = true;
    return game;
}

void end(Referee& referee, const EndAttacks& command) {
    referee.match.apply(Referee::instant(referee.now_ms), command);
}

/// Plays on, with the player committing as an honest one does.
void play_to(Referee& referee, double ms) {
    while (referee.now_ms < ms) {
        referee.run_to(referee.now_ms + 10);
        referee.commit(referee.now_ms - 90, referee.now_ms - 20);
    }
}

double burst_z(const Verdict& verdict) {
    REQUIRE(verdict.contacts[0].contact.kind == ContactKind::exploded);
    return decode(verdict.contacts[0].contact.point).z;
}

/// The first player swings at 500 ms on its own clock. The blade reaches the second after 180 of its 200 ms.
struct Duel : Referee {
    explicit Duel(Trades trades, const std::function<void(int, std::vector<Pose>&)>& change = {})
        : Referee(with(trades)) {
        direct = [change](int ms, std::vector<Pose>& poses) {
            const SinCos late = sin_cos_degrees(55);
            place(poses[1], {late.sin, 0, late.cos});
            if (change) change(ms, poses);
        };
        run_to(520);
        submit(attack(430, 500, sword));
    }

    static Game with(Trades trades) {
        Game game = armed_game();
        game.rules.damage.trades = trades;
        game.weapons[sword].cooldown = Millis{150};
        return game;
    }
    std::string result() {
        play_to(*this, 1200);
        const auto cuts =
            std::ranges::count_if(verdicts, [](const Verdict& v) { return !v.contacts.empty(); });
        return (cuts > 0 ? "cut, " : "") + word(verdicts.back());
    }
};

}  // namespace

TEST_CASE("the host cancels what is in flight, and what was fired before and is still on its way") {
    Referee referee(game_with_blasts());
    referee.run_to(500);
    referee.submit(referee.attack(430, 480, rocket));
    referee.run_to(600);
    end(referee, {});
    REQUIRE(referee.verdicts.size() == 1);
    referee.run_to(610);
    referee.submit(referee.attack(540, 590, rocket));
    referee.run_to(640);
    referee.submit(referee.attack(570, 620, rocket));
    referee.run_to(2000);
    REQUIRE(referee.verdicts.size() == 3);
    for (const Verdict& cancelled : {referee.verdicts[0], referee.verdicts[1]}) {
        CHECK(Referee::word(cancelled) == "cancelled");
        CHECK(cancelled.contacts.empty());
    }
    CHECK(Referee::word(referee.verdicts[2]) == "hit");
}

TEST_CASE("the host's end picks out a player, a body, a weapon or one attack") {
    Referee referee(game_with_blasts());
    referee.run_to(500);
    referee.submit(referee.attack(430, 480, rocket));
    referee.submit(referee.attack(430, 480, rocket));
    referee.run_to(630);
    end(referee, {Ending::detonate, second_player});
    end(referee, {.how = Ending::detonate, .which = {.attacker = EntityId{2}}});
    end(referee, {.how = Ending::detonate, .which = {.weapon = mine}});
    end(referee, {Ending::interrupt});
    CHECK(referee.verdicts.empty());
    end(referee, {Ending::detonate, first_player, {.number = 2}});
    REQUIRE(referee.verdicts.size() == 1);
    CHECK(referee.verdicts[0].head.number == 2);
    CHECK(burst_z(referee.verdicts[0]) == Approx(2).margin(0.001));
}

TEST_CASE("a player detonates a remote projectile where it saw it, and no other") {
    Referee referee(game_with_blasts());
    play_to(referee, 500);
    referee.submit(referee.attack(430, 480, rocket));
    referee.submit(referee.attack(430, 480, mine));
    play_to(referee, 800);
    referee.submit(End{Ending::detonate, {}, referee.attack(725, 780)});
    REQUIRE(referee.verdicts.size() == 1);
    CHECK(referee.verdicts[0].head.weapon == mine);
    CHECK_FALSE((referee.verdicts[0].head.inexact || referee.verdicts[0].head.clamped));
    CHECK(burst_z(referee.verdicts[0]) == Approx(2.95).margin(0.001));
}

TEST_CASE("an attack that the host credits to a player bears its name, and spends nothing of its own") {
    Referee referee;
    referee.run_to(500);
    Attack attack = referee.attack(500, 500);
    attack.number |= credited_bit;
    referee.match.apply(Referee::instant(500), Submit{FromHost{first_player}, attack});
    CHECK(referee.verdicts.at(0).head.player == first_player);
    CHECK(referee.word_on(referee.attack(430, 480)) == "hit");
}

TEST_CASE("a swing ends with its attacker's death, removal, respawn or teleport, under the trade rule") {
    const int kind = GENERATE(0, 1, 2, 3);
    const auto from = [kind](int change_ms) {
        return [=](int ms, std::vector<Pose>& poses) {
            if (ms < change_ms) return;
            if (kind == 0) poses[0].head.flags = pose_flags::dead;
            if (kind == 1) poses.erase(poses.begin());
            if (kind == 2) poses[0].head.life = 1;
            if (kind == 3) poses[0].head.discontinuity = 1;
        };
    };
    CHECK(Duel(Trades::fired_before_death).result() == "cut, hit");
    CHECK(Duel(Trades::fired_before_death, from(670)).result() == "interrupted");
    // On its own screen it had cut by then, though the match had yet to step so far.
    CHECK(Duel(Trades::fired_before_death, from(690)).result() == "cut, interrupted");
    CHECK(Duel(Trades::off, from(690)).result() == "interrupted");
}

TEST_CASE("the host's stagger interrupts a swing at that instant of its attacker's clock") {
    const auto [stagger_ms, word] =
        GENERATE(table<int, std::string>({{670, "interrupted"}, {690, "cut, interrupted"}}));
    Duel duel(Trades::fired_before_death);
    play_to(duel, stagger_ms);
    end(duel, {.how = Ending::interrupt, .which = {.attacker = EntityId{1}}});
    CHECK(duel.result() == word);
    CHECK(duel.verdicts.back().head.inexact);
}

TEST_CASE("the next move of a combo cancels the last one where its player saw it") {
    const auto [next_ms, outcome] =
        GENERATE(table<int, Outcome>({{170, Outcome::miss}, {190, Outcome::hit}}));
    Duel duel(Trades::fired_before_death);
    play_to(duel, 520 + next_ms - 10);
    duel.run_to(520 + next_ms);
    duel.submit(duel.attack(430 + next_ms, 500 + next_ms, sword));
    play_to(duel, 1500);
    std::erase_if(duel.verdicts, [](const Verdict& verdict) { return verdict.head.number != 1; });
    CHECK(duel.verdicts.back().head.outcome == outcome);
    CHECK(duel.verdicts.back().head.reason == Reason::cancelled);
    CHECK_FALSE(duel.verdicts.back().head.inexact);
}

TEST_CASE("a mine that waits for longer than a contact's delay can count still dates its contact") {
    Game game = armed_game();
    game.level = *Level::from({.planes = {{{{0, 0, 0}, {0, 1, 0}}, stone}}});
    game.weapons[rocket].kind = ProjectileWeapon{.speed_mps = 10,
                                                 .lifetime = Millis{0},
                                                 .explosion = Explosion{.radius_m = 3, .damage = 50},
                                                 .on_wall = Response::stick,
                                                 .trigger = Trigger{2}};
    constexpr int arrival_ms = 700'000;
    Referee referee(game);
    referee.direct = [](int ms, std::vector<Pose>& poses) {
        if (ms < arrival_ms) return;
        place(poses[1], {0, 0, 0});
        poses[1].head.discontinuity = 1;
    };
    referee.run_to(500);
    Attack attack = referee.attack(430, 480, rocket);
    attack.aim = aim_of({0, head_height_m, 0}, {0, -1, 0});
    referee.submit(attack);
    referee.run_to(arrival_ms + 100);
    const Verdict& last = referee.verdicts.back();
    REQUIRE(Referee::word(last) == "hit");
    CHECK(referee.ms_of(last.head.used + Duration{last.contacts[0].contact.delay}) ==
          Approx(arrival_ms).margin(0.01));
}

TEST_CASE("a stagger ends a swing that a hit-stop has yet to lengthen") {
    Game game = armed_game();
    std::get<MeleeWeapon>(game.weapons[sword].kind).hit_stop = Millis{300};
    Referee referee(game);
    referee.direct = [&](int, std::vector<Pose>& poses) {
        const SinCos first = sin_cos_degrees(30), second = sin_cos_degrees(60);
        place(poses[1], {first.sin, 0, first.cos});
        poses.push_back(head_at(game, 3, {second.sin, 0, second.cos}));
    };
    referee.run_to(520);
    referee.commit(420, 490);
    referee.submit(referee.attack(430, 500, sword));
    referee.run_to(720);
    end(referee, {.how = Ending::interrupt, .which = {.attacker = EntityId{1}}});
    play_to(referee, 1500);
    REQUIRE(referee.verdicts.size() == 2);
    CHECK(referee.verdicts[0].contacts.size() == 1);
    CHECK(Referee::word(referee.verdicts[1]) == "interrupted");
    CHECK(referee.verdicts[1].contacts.empty());
}

TEST_CASE("a steer is held to its swing's origin tolerance, whatever weapon it names") {
    Game game = armed_game();
    game.weapons[rocket].origin_tolerance_m = 30;
    Referee referee(game);
    play_to(referee, 520);
    const Attack swing = referee.attack(430, 500, sword);
    referee.submit(swing);
    Attack update = referee.attack(440, 510, rocket);
    update.aim = aim_of({0, head_height_m, 9}, {0, 0, 1});
    CHECK(referee.final_word_on(Steer{swing.number, update}) == "origin_too_far");
}

TEST_CASE("an end that breaks the rules of time is rewound no further than one that keeps them") {
    const auto burst_after = [](double fire_ms) {
        Referee referee(game_with_blasts());
        play_to(referee, 500);
        referee.submit(referee.attack(430, 480, mine));
        referee.run_to(800);
        referee.submit(End{Ending::detonate, {}, referee.attack(500, fire_ms)});
        play_to(referee, 1000);
        return burst_z(referee.verdicts.at(0));
    };
    CHECK(burst_after(0) == burst_after(780));
}

TEST_CASE("mines leave room for other attacks, and go with their player or a leap of the ticks") {
    Game game = armed_game();
    game.rules.max_live_attacks = 16;
    game.weapons[rocket].kind =
        ProjectileWeapon{.speed_mps = 0.01, .lifetime = Millis{0}, .on_wall = Response::stick};
    Referee referee(game);
    referee.run_to(500);
    referee.submit(referee.attack(430, 480, rocket));
    referee.submit(referee.attack(430, 480, rocket));
    CHECK(referee.word_on(referee.attack(430, 480, rocket)) == "too_many_live");
    CHECK(referee.final_word_on(referee.attack(430, 480, sword)) == "miss");
    const std::size_t before = referee.verdicts.size();
    if (GENERATE(false, true)) {
        referee.match.apply(Referee::instant(referee.now_ms), Leave{first_player});
    } else {
        referee.close_tick(2'000'000'000, referee.now_ms);
    }
    CHECK(referee.verdicts.size() == before + 2);
}

}  // namespace hantei::test
