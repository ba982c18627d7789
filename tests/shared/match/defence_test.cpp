#include "tests/support/referee.hpp"

namespace hantei::test {
namespace {

constexpr std::uint8_t blast = 4, flames = 5;

Game game_with_defence(int defence_ms) {
    Game game = armed_game();
    game.weapons[sword].kind = MeleeWeapon{.from_degrees = 0, .to_degrees = 0, .duration = Millis{10}};
    game.weapons[rocket].kind = ProjectileWeapon{.speed_mps = 1000};
    game.weapons.push_back({"blast", 2, Millis{0}, damage_layer, 50, {}, ExplosionWeapon{.radius_m = 3}});
    game.weapons.push_back(
        {"flames", 2, Millis{0}, damage_layer, 50, {}, HazardWeapon{.radius_m = 2, .duration = Millis{10}}});
    for (Weapon& weapon : game.weapons) {
        weapon.defence = Millis{defence_ms};
    }
    return game;
}

/// At 1000 ms the host's body strikes the first player, who stands 1 m away and faces it. What the player
/// does shows in its samples `lag_ms` after the moment that it was looking at.
struct Ambush : Referee {
    Ambush(int defence_ms, int the_lag_ms) : Referee(game_with_defence(defence_ms)), lag_ms(the_lag_ms) {}

    /// The player sets `flag` as it sees `seen_ms`, and keeps it for 300 ms. Returns whether it is hurt.
    bool is_hurt(std::uint8_t weapon, std::uint16_t flag, int seen_ms) {
        direct = [=, this](int ms, std::vector<Pose>& poses) {
            poses[1] = head_at(game, 9, {0, 0, 1});
            const int since = ms - lag_ms - seen_ms;
            poses[0].head.flags = since >= 0 && since < 300 ? flag : 0;
        };
        play_to(1000);
        Attack strike = attack(1000, 1000, weapon);
        strike.attacker = EntityId{9};
        strike.aim = aim_of({0, head_height_m, 1}, {0, 0, -1});
        submit(strike, PlayerId::host);
        for (ruled_ms = 1000; verdicts.empty() || verdicts.back().head.outcome == Outcome::pending;) {
            REQUIRE(ruled_ms < 2000);
            play_to(ruled_ms += 10);
        }
        return std::ranges::any_of(verdicts, [](const Verdict& verdict) {
            return std::ranges::any_of(verdict.contacts, [](const auto& of) {
                return of.contact.entity == EntityId{1} && of.contact.damage > 0;
            });
        });
    }
    void play_to(double ms) {
        while (now_ms < ms) {
            run_to(now_ms + 10);
            if (now_ms > 500) commit(now_ms - lag_ms, now_ms - 10);
        }
    }

    int lag_ms;
    double ruled_ms = 0;
};

}  // namespace

TEST_CASE("a dodge that was in time on its victim's screen counts, against every kind of attack") {
    const auto weapon = GENERATE(rifle, sword, rocket, blast, flames);
    const int lag_ms = GENERATE(40, 120, 280);
    CAPTURE(weapon, lag_ms);
    Ambush in_time(300, lag_ms);
    CHECK_FALSE(in_time.is_hurt(weapon, pose_flags::invulnerable, 1000));
    CHECK(in_time.verdicts.back().head.inexact);
    CHECK(Ambush(0, lag_ms).is_hurt(weapon, pose_flags::invulnerable, 1000));

    Ambush late(300, lag_ms);
    CHECK(late.is_hurt(weapon, pose_flags::invulnerable, 1030));
    CHECK(late.ruled_ms <= 1000 + lag_ms + 20);
}

TEST_CASE("a victim who fakes lag gains the weapon's defence_ms and no more") {
    const auto weapon = GENERATE(rifle, sword);
    CHECK_FALSE(Ambush(100, 400).is_hurt(weapon, pose_flags::invulnerable, 700));
    CHECK(Ambush(100, 400).is_hurt(weapon, pose_flags::invulnerable, 720));
}

TEST_CASE("a block that was in time on its victim's screen guards") {
    Ambush in_time(300, 120);
    CHECK_FALSE(in_time.is_hurt(sword, pose_flags::blocking, 1000));
    CHECK(Referee::word(in_time.verdicts.back()) == "guard");
    CHECK(Ambush(300, 120).is_hurt(sword, pose_flags::blocking, 1030));
}

TEST_CASE("a verdict that hurts no player does not wait for a defence") {
    Ambush ambush(300, 200);
    ambush.play_to(1000);
    Attack wide = ambush.attack(930, 995);
    wide.aim = aim_of({0, head_height_m, 0}, {1, 0, 0});
    wide.attacker = EntityId{1};
    CHECK(ambush.word_on(wide, PlayerId::host) == "miss");
}

TEST_CASE("a held shot gets its verdict when the host is lost") {
    Ambush ambush(300, 200);
    ambush.play_to(1000);
    Attack shot = ambush.attack(1000, 1000);
    shot.attacker = EntityId{2};
    shot.aim = aim_of({0, head_height_m, 10}, {0, 0, -1});
    ambush.submit(shot, PlayerId::host);
    REQUIRE(ambush.verdicts.empty());
    ambush.match.apply(Referee::instant(1005), Leave{PlayerId::host});
    CHECK(Referee::word(ambush.verdicts.at(0)) == "hit");
}

TEST_CASE("a roll that reaches the host before a shot is fired counts, however late the shooter's view") {
    Ambush ambush(300, 20);
    ambush.rtt = Millis(200);
    ambush.direct = [](int ms, std::vector<Pose>& poses) {
        poses[0].head.flags = ms >= 840 ? pose_flags::invulnerable : 0;
    };
    ambush.play_to(1000);
    Attack shot = ambush.attack(760, 900);
    shot.attacker = EntityId{2};
    shot.aim = aim_of({0, head_height_m, 10}, {0, 0, -1});
    CHECK(ambush.final_word_on(shot, second_player) == "invulnerable");
}

TEST_CASE("swings that wait for a defence hold up none of the host's other attacks, and lose no steer") {
    Game game = game_with_defence(300);
    game.weapons[sword].kind = MeleeWeapon{.from_degrees = 0, .to_degrees = 0, .duration = Millis{400}};
    Referee referee(game);
    referee.direct = [&](int, std::vector<Pose>& poses) {
        poses.push_back(head_at(game, 9, {0, 0, 1}));
        poses.push_back(head_at(game, 10, {1, 0, 1}));
    };
    const auto of_enemy = [&](std::uint8_t weapon, const Vec3& direction) {
        Attack made = referee.attack(referee.now_ms, referee.now_ms, weapon);
        made.attacker = EntityId{9};
        made.aim = aim_of({0, head_height_m, 1}, direction);
        return made;
    };
    referee.run_to(1000);
    referee.commit(750, 990);
    const Attack swing = of_enemy(sword, {0, 0, -1});
    referee.submit(swing, PlayerId::host);
    for (int ms = 1010; ms < 1400; ms += 10) {
        referee.run_to(ms);
        referee.commit(ms - 250, ms - 10);
        referee.submit(Steer{swing.number, of_enemy(sword, ms < 1100 ? Vec3(0, 0, -1) : Vec3(1, 0, 0))},
                       PlayerId::host);
        REQUIRE(referee.word_on(of_enemy(rifle, {0, 1, 0}), PlayerId::host) == "miss");
    }
    referee.run_to(1800);
    std::erase_if(referee.verdicts, [](const Verdict& verdict) { return verdict.head.weapon != sword; });
    REQUIRE(referee.verdicts.size() == 3);
    CHECK_FALSE((referee.verdicts[2].head.clamped || referee.verdicts[2].head.inexact));
    // It turns from 1100 ms on at 360 degrees a second, and touches 6.9 degrees short of a quarter turn.
    const Contact& cut = referee.verdicts[1].contacts[0].contact;
    CHECK(referee.ms_of(referee.time(1000) + Duration{cut.delay}) == Approx(1100 + 83.1 / 0.36).margin(0.5));
}

}  // namespace hantei::test
