#include "tests/tools/replay/told.hpp"
#include "tools/replay/export.hpp"

using namespace hantei;
using namespace hantei::test;

TEST_CASE("a hit is explained with its round trip, its times and its capsule") {
    Studio studio(with_damage());
    studio.run_to(1000);
    SECTION("as asked") {
        studio.submit(studio.attack(905, 980));
        expect(studio, {"Attack 1:1, rifle", "RTT of 40.0 ms", "world at 0.905 s, a rewind of 95.0 ms",
                        "that time was used", "\"head\" of body 2 at (0.00, 1.70, 9.90), 9.90 m out",
                        "100.0 damage, leaving 900.0 health"});
    }
    SECTION("clamped") {
        studio.submit(studio.attack(600, 980));
        expect(studio,
               {"rewind of 400.0 ms", "allowed 150.0 ms", "time used is 0.850 s, which is 250.0 ms later"});
    }
}

TEST_CASE("a shot that hits nobody says how near it came, and what was in the way") {
    SECTION("a miss, measured where the target was drawn") {
        Studio studio;
        studio.direct = [](int ms, std::vector<Pose>& poses) {
            place(poses[1], {0.142 + (ms - 905) * 0.005, 0, 10});
        };
        studio.run_to(1000);
        studio.submit(studio.attack(905, 980));
        expect(studio, {"Verdict: miss", "nearest capsule was \"head\" of body 2: a miss by 42 mm"});
    }
    SECTION("a wall") {
        Studio studio(walled_game(4));
        studio.run_to(1000);
        studio.submit(studio.attack(905, 980));
        expect(studio, {"stopped by a wall (stone) at (0.00, 1.70, 4.00), 4.00 m out",
                        "goes on to the capsule \"head\" of body 2"});
    }
    SECTION("a body that does not count") {
        const auto [flags, team, words] = GENERATE(table<std::uint16_t, std::uint8_t, const char*>(
            {{pose_flags::dead, 0, "which was dead"},
             {0, 1, "on the attacker's team"},
             {pose_flags::invulnerable, 0, "which was invulnerable"}}));
        Studio studio;
        studio.direct = [flags = flags, team = team](int, std::vector<Pose>& poses) {
            poses[0].head.team = poses[1].head.team = team;
            poses[1].head.flags = flags;
        };
        studio.run_to(1000);
        studio.submit(studio.attack(905, 980));
        expect(studio, {words});
    }
}

TEST_CASE("a lasting attack that hits nobody says how near it came, between ticks too") {
    Game game = armed_game();
    game.weapons[rocket].kind = ProjectileWeapon{
        .speed_mps = 50, .radius_m = 0.05, .lifetime = Millis(300), .explosion = Explosion{2, 50}};
    game.weapons[pistol].kind =
        HazardWeapon{.radius_m = 1, .range_m = 3, .duration = Millis(200), .pulse = Millis(100)};
    Studio studio(game);
    const auto play = [&](std::uint8_t weapon, const Vec3& target) {
        studio.direct = target_at(target);
        studio.run_to(1000);
        studio.submit(studio.attack(900, 980, weapon));
        studio.run_to(2000);
    };
    SECTION("a rocket") {
        play(rocket, {0.2, 0, 10.15});
        expect(studio, {"after 203.0 ms: a miss by 50 mm", "exploded at (0.00, 1.70, 15.00)",
                        "blast reaches 2.00 m", "at 4.75 m"});
    }
    SECTION("a sword, whose tip turns on an arc") {
        play(sword, {1.65 * std::sin(0.05), 0, 1.65 * std::cos(0.05)});
        expect(studio, {"a miss by 30 mm"});
    }
    SECTION("a hazard") {
        play(pistol, {1.35, 0, 3});
        expect(studio, {"a miss by 250 mm"});
    }
    SECTION("a hazard that burns") {
        play(pistol, {0.5, 0, 3});
        expect(studio, {"entered it", "After 100.0 ms the capsule \"head\" of body 2 was still in it",
                        "body 2 left it"});
    }
}

TEST_CASE("a refusal is explained with the numbers that its rule compared") {
    Studio studio(walled_game(0.3));
    studio.direct = [](int, std::vector<Pose>& poses) { poses[0].head.weapons = 0b0011; };
    studio.run_to(1000);
    Attack attack = studio.attack(900, 980);
    PlayerId player = first_player;
    const auto refused = [&](std::initializer_list<const char*> phrases) {
        studio.final_word_on(attack, player);
        CHECK(studio.verdicts.back().head.outcome == Outcome::refused);
        expect(studio, phrases);
    };
    SECTION("unknown player") {
        player = PlayerId{9};
        refused({"not_owner", "does not know this player"});
    }
    SECTION("not_owner") {
        attack.attacker = EntityId{2};
        refused({"does not own body 2"});
    }
    SECTION("old_epoch") {
        attack.epoch = Epoch{7};
        refused({"made in epoch 7, but the match is in epoch 1"});
    }
    SECTION("fire_below_floor") {
        studio.commit(900, 990);
        refused({"fire time, 0.980 s, is 10.0 ms before 0.990 s"});
    }
    SECTION("view_below_floor") {
        studio.commit(930, 970);
        refused({"view time, 0.900 s, is 30.0 ms before 0.930 s"});
    }
    SECTION("fire_in_future") {
        attack.fire = studio.time(1075);
        refused({"75.0 ms ahead of the match, and the limit is 50.0 ms"});
    }
    SECTION("a stalled host") {
        studio.now_ms = 1400;
        attack.fire = studio.time(1390);
        studio.submit(attack);
        studio.match.wait_until(Referee::instant(1900));
        expect(studio, {"no_pose", "ticks around 1.390 s", "closed was at 1.000 s"});
    }
    SECTION("view_after_fire") {
        attack.fire = studio.time(880);
        refused({"0.900 s, is 20.0 ms after its fire time, 0.880 s"});
    }
    SECTION("view_too_old") {
        attack.view.time = studio.time(400);
        refused({"600.0 ms old on arrival, and the limit is 500.0 ms"});
    }
    SECTION("a wide pair") {
        attack.view.overrides = {{EntityId{2}, {8, 8}}};
        refused({"160.0 ms apart, and the limit is 150.0 ms"});
    }
    SECTION("a long hold") {
        attack.view.placement = {11, 0};
        refused({"110.0 ms old, and the limit is 100.0 ms"});
    }
    SECTION("cooldown") {
        studio.submit(attack);
        attack = studio.attack(910, 1010);
        refused({"at 1.010 s, 70.0 ms too soon", "until 1.080 s"});
    }
    SECTION("no_attacker") {
        studio.match.apply(Instant{}, Join{first_player, {{5, 1}}});
        attack.attacker = EntityId{5};
        refused({"no pose for body 5 around its fire time, 0.980 s"});
    }
    SECTION("weapon_not_held") {
        attack.weapon = rocket;
        refused({"held rifle, sword, and not rocket"});
    }
    SECTION("origin_too_far") {
        attack.aim = aim_of({-3, head_height_m, 0}, {0, 0, 1});
        refused({"3000 mm from the eye of body 1", "The limit is 500 mm"});
    }
    SECTION("origin_behind_wall") {
        attack.aim = aim_of({0, head_height_m, 0.4}, {0, 0, 1});
        refused({"lies in the 400 mm between its origin and the eye"});
    }
}

TEST_CASE("an origin far from a stale pose is put down to the link") {
    Studio studio;
    studio.direct = [](int, std::vector<Pose>& poses) { poses[0].head.flags = pose_flags::stale; };
    studio.run_to(1000);
    Attack attack = studio.attack(900, 980);
    attack.aim = aim_of({-8, head_height_m, 0}, {0, 0, 1});
    studio.final_word_on(attack);
    expect(studio, {"no_pose", "poses of body 1 had stopped", "8000 mm from where its eye was last"});
}

TEST_CASE("a dead attacker is told when it died") {
    Game game = with_damage();
    const auto [trades, words] = GENERATE(table<Trades, const char*>(
        {{Trades::fired_before_death, "fired at 1.080 s, 80.0 ms after 1.000 s, when body 1 was killed"},
         {Trades::grace, "50.0 ms after 1.030 s, when the grace"},
         {Trades::off, "arrived at 1.100 s, but body 1 was killed at 1.000 s"}}));
    game.rules.damage.trades = trades;
    game.rules.damage.trade_grace = Millis(trades == Trades::grace ? 30 : 0);
    Studio studio(game);
    studio.run_to(1000);
    studio.match.apply(Referee::instant(1000), SetHealth{EntityId{1}, 0});
    studio.run_to(1100);
    studio.final_word_on(studio.attack(1000, 1080));
    expect(studio, {"refused: dead", words});
}

TEST_CASE("an attack that is given up later is explained too") {
    Game game = armed_game();
    game.rules.max_live_attacks = 2;
    Studio studio(game);
    SECTION("before the first tick") {
        studio.epoch = Epoch::none;
        studio.submit(studio.attack(0, 0));
        expect(studio, {"had not closed a tick yet"});
        return;
    }
    studio.run_to(1002);
    const auto fire = [&](int count, double view_ms, std::uint8_t weapon) {
        while (count-- > 0) {
            studio.submit(studio.attack(view_ms, 1005, weapon));
        }
    };
    SECTION("its tick never closes") {
        fire(1, 1005, rifle);
        studio.match.wait_until(Referee::instant(1502));
        expect(studio, {"ticks around 1.005 s", "closed was at 1.000 s"});
    }
    SECTION("its player leaves") {
        fire(1, 1005, rifle);
        studio.match.apply(Referee::instant(1003), Leave{first_player});
        expect(studio, {"The player left"});
    }
    SECTION("too many wait") {
        fire(33, 1005, rocket);
        const Replayed result = replay(studio.finish());
        expect(*std::ranges::find(result.records, 33, &AttackRecord::index), game,
               {"Already 32 attacks were waiting"});
        CHECK(result.summary.unfinished == 32);
    }
    SECTION("too many fly") {
        fire(3, 990, rocket);
        expect(studio, {"2 attacks were live, and the limit is 2"});
    }
    SECTION("the host is lost") {
        fire(1, 990, rocket);
        studio.match.apply(Referee::instant(31'500), Leave{PlayerId::host});
        expect(studio, {"cut short", "The host was gone"});
    }
    SECTION("the map changes") {
        fire(1, 990, rocket);
        studio.epoch = Epoch{2};
        studio.close_tick(0, 1010);
        expect(studio, {"cut short", "made in epoch 1, but the match is in epoch 2"});
    }
    SECTION("a swing is steered from afar") {
        fire(1, 990, sword);
        Attack update = studio.attack(1000, 1005, sword);
        update.aim = aim_of({4, head_height_m, 0}, {0, 0, 1});
        studio.final_word_on(Steer{1, update});
        expect(studio, {"1 update, 1 of them refused", "cut short. Its origin is 4000 mm"});
    }
}

TEST_CASE("a recording from another judge shows the verdict that was given, and this judge's beside it") {
    Studio studio(armed_game(), {.judge = judge_version - 1});
    studio.run_to(1000);
    const Attack attack = studio.attack(900, 980);
    studio.recorder->on_command(Referee::instant(1000), Submit{FromPlayer{first_player, Millis(40)}, attack});
    Verdict given{head_of(first_player, attack), {}};
    given.head.outcome = Outcome::refused;
    given.head.reason = Reason::origin_too_far;
    studio.recorder->on_verdict(given);
    const File file = studio.finish();

    const AttackRecord record = replay(file).records.at(0);
    const Explanation text = explain(record, studio.game);
    CHECK_THAT(text.headline, ContainsSubstring("Verdict: refused: origin_too_far"));
    CHECK_THAT(text.lines.back(), ContainsSubstring("This release's judge would rule: hit"));
    CHECK_THAT(
        json_line(record, {studio.game, studio.game}),
        ContainsSubstring(R"("outcome":"refused")") && ContainsSubstring(R"("replayed_outcome":"hit")"));
    // Asking for another game is asking what this judge would rule.
    CHECK_THAT(explain(replay(file, &studio.game).records.at(0), studio.game).headline,
               ContainsSubstring("Verdict: hit"));
}
