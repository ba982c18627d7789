// Each case plays a match. Its recording must replay identically, and each attack must be explained the same
// when it is cut out alone.

#include "base/os/files.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/tools/replay/armoury.hpp"
#include "tests/tools/replay/told.hpp"
#include "tools/replay/attack_query.hpp"
#include "tools/replay/excerpt.hpp"
#include "tools/replay/export.hpp"
#include "tools/replay/finding.hpp"

using namespace hantei;
using namespace hantei::test;

namespace {

constexpr EntityId first_body{1}, second_body{2};
const Vec3 down{0, -1, 0};

/// Ends the match, and checks the explanation of the attack that arrived last.
AttackRecord settle(Armoury& armoury, std::initializer_list<const char*> phrases,
                    std::size_t max_buffered_bytes = 1 << 20) {
    armoury.run_to(armoury.now_ms + 1500);
    const File file = armoury.finish();
    const std::vector<AttackRecord> records = records_of(file);
    REQUIRE_FALSE(records.empty());
    const ScratchFolder folder;
    const std::string whole = folder.write("whole.hrec", as_text(file));
    for (const AttackRecord& record : records) {
        INFO(told(record, armoury.game));
        CHECK(agreement(record) == Agreement::identical);
        const auto excerpt =
            cut_excerpt(whole, {std::nullopt, record.index}, folder.path("cut.hrec"), max_buffered_bytes);
        REQUIRE(excerpt);
        CHECK_FALSE(excerpt->is_from_start);
        const std::vector<AttackRecord> cut = records_of(as_bytes(folder.read("cut.hrec")));
        REQUIRE(cut.size() == 1);
        CHECK(cut[0].replayed == record.recorded);
        CHECK(told(cut[0], armoury.game) == told(record, armoury.game));
    }
    expect(records.back(), armoury.game, phrases);
    return records.back();
}

ValueBounds damage_scale_up_to(double most) {
    ValueBounds bounds;
    bounds[Varied::damage_scale] = {0.5, most};
    return bounds;
}

}  // namespace

TEST_CASE("a charge, values and a tag are recorded, cut out, explained and exported") {
    Armoury armoury;
    armoury.run_to(1000);
    armoury.submit(BeginCharge{armoury.with(Armoury::bow)});
    SECTION("a half draw") {
        armoury.run_to(1500);
        Attack shot = armoury.with(Armoury::bow);
        shot.values[Varied::damage_scale] = 1.2F;
        shot.tag = UINT64_MAX;
        armoury.submit(shot);
        const AttackRecord record =
            settle(armoury,
                   {"damage_scale 1.2 (the weapon's own is 1)",
                    "charged for 500.0 ms of the full 1000.0 ms, which gives speed_mps 30, damage_scale 0.9",
                    "tagged it 18446744073709551615", "After 330.0 ms it hit", "for 72.0 damage"});
        CHECK_THAT(
            csv_header(),
            ContainsSubstring(",tag,credited,charge_ms,spread_degrees,speed_mps,range_m,damage_scale,"));
        CHECK_THAT(csv_row(record, {armoury.game, armoury.game}),
                   ContainsSubstring(",\"18446744073709551615\",false,500,,,,1.2,"));
    }
    SECTION("a draw that began before the history does") {
        armoury.run_to(6000);
        armoury.submit(armoury.with(Armoury::bow));
        settle(armoury, {"charged for 1000.0 ms", "for 80.0 damage"});
    }
    SECTION("a draw that was not held") {
        armoury.run_to(1300);
        Attack shot = armoury.with(Armoury::bow);
        shot.values.charge_ms = 900;
        armoury.submit(shot);
        settle(armoury, {"refused: charge_not_held",
                         "claims a charge of 900.0 ms, but the weapon had been charging for 300.0 ms"});
    }
    SECTION("a draw that a change of weapon lost") {
        armoury.direct = [](int ms, std::vector<Pose>& poses) {
            poses[0].head.weapons = ms / 100 == 20 ? 1 : ~0U;
        };
        armoury.run_to(2500);
        armoury.submit(armoury.with(Armoury::bow));
        settle(armoury, {"charged for 0.0 ms", "speed_mps 20"});
    }
}

TEST_CASE("a value outside its bounds is named, with the limit that it passed") {
    Armoury armoury;
    armoury.run_to(100);
    armoury.order(SetWeapon{first_body, Armoury::bow, damage_scale_up_to(1.5)});
    armoury.run_to(3000);
    const auto shoot = [&](Varied value, float number, WeaponIndex weapon = Armoury::bow) {
        Attack shot = armoury.with(weapon);
        shot.values[value] = number;
        armoury.submit(shot);
    };
    SECTION("the weapon's") {
        shoot(Varied::damage_scale, 0.25F);
        settle(armoury,
               {"refused: out_of_bounds", "Its damage_scale is 0.25, and the least that bow allows is 0.5."});
    }
    SECTION("one that the weapon lacks") {
        shoot(Varied::speed_mps, 3, rifle);
        settle(armoury, {"Its speed_mps is 3, but rifle has no such value."});
    }
    SECTION("the body's, set long before") {
        shoot(Varied::damage_scale, 1.75F);
        settle(armoury, {"Its damage_scale is 1.75, and the most that the host allows body 1 is 1.5."});
    }
    SECTION("the body's, narrowed after the attack's view") {
        armoury.order(SetWeapon{first_body, Armoury::bow, damage_scale_up_to(1)});
        shoot(Varied::damage_scale, 1.25F);
        settle(armoury, {"Verdict: hit"});
    }
    SECTION("the body's, widened while the attack waits") {
        shoot(Varied::damage_scale, 1.75F);
        armoury.run_to(3020);
        armoury.order(SetWeapon{first_body, Armoury::bow, damage_scale_up_to(2)});
        settle(armoury, {"Verdict: hit"});
    }
}

TEST_CASE("ammunition and cooldown resets are replayed, for a weapon beyond the 256th too") {
    Armoury armoury;
    armoury.run_to(100);
    armoury.order(SetWeapon{first_body, Armoury::last_gun, SetAmmo{2}});
    const auto shoot_at = [&](double ms) {
        armoury.run_to(ms);
        armoury.submit(armoury.with(Armoury::last_gun));
    };
    shoot_at(2000);
    SECTION("too soon") {
        shoot_at(2200);
        settle(armoury, {"gun 300", "refused: cooldown"});
    }
    SECTION("after a reset") {
        armoury.order(SetWeapon{first_body, Armoury::last_gun, ResetCooldown{}});
        shoot_at(2200);
        settle(armoury, {"Verdict: hit"});
    }
    SECTION("empty") {
        shoot_at(4000);
        shoot_at(6000);
        settle(
            armoury,
            {"gun 300 hit player 2 in the head, but it was refused because the weapon was out of ammunition",
             "left body 1 no round for gun 300"});
    }
    SECTION("not held") {
        armoury.direct = [](int, std::vector<Pose>& poses) { poses[0].head.weapons = 1U << 31; };
        armoury.run_to(4000);
        armoury.submit(armoury.with(rifle));
        settle(armoury, {"held gun 13, gun 14,", "gun 24 and 276 more, and not rifle"});
    }
}

TEST_CASE("an explosion is explained by its blast, and a credited one in its player's name") {
    Armoury armoury;
    armoury.run_to(1000);
    const auto explode_at = [&](double z) {
        armoury.credit(armoury.with(Armoury::barrel, {0, 0, 1}, {0, head_height_m, z}));
    };
    SECTION("within reach") {
        explode_at(8);
        const AttackRecord record = settle(
            armoury,
            {"The host's barrel, credited to player 1, caught player 2 in its blast for 50.0 damage.\n",
             "of the host, in the name of player 1", "It exploded at (0.00, 1.70, 8.00)",
             "1.90 m from its centre"});
        CHECK(record.id == AttackId{first_player, credited_bit + 1});
    }
    SECTION("out of reach") {
        explode_at(6);
        CHECK(target_of(
                  settle(armoury, {"exploded 3.90 m from player 2, who was beyond its reach of 3.00 m"})) ==
              second_body);
    }
    SECTION("behind the screen") {
        armoury.direct = target_at({0, 0, 14});
        armoury.run_to(2000);
        explode_at(16);
        settle(armoury, {"exploded 1.90 m from player 2, who was behind cover", "but out of its sight"});
    }
}

TEST_CASE("a grenade's bounces, its rest and its fuse are explained") {
    Armoury armoury;
    SECTION("cooked, and dropped") {
        armoury.run_to(1000);
        armoury.submit(BeginCharge{armoury.with(Armoury::frag)});
        armoury.run_to(1400);
        armoury.submit(armoury.with(Armoury::frag, {0, 0, 1}));
        armoury.run_to(4000);
        // It falls 1.65 m in 574.5 ms.
        settle(armoury,
               {"That time is taken off its fuse", "After 574.",
                "it bounced off the floor (stone) at (0.00, 0.00, 2.87)", "came to rest on the floor",
                "After 2600.0 ms its fuse ran out", "who was beyond its reach of 1.50 m"});
    }
    SECTION("past a head, which is nearest at a bounce between two ticks") {
        // The head is below the floor, with its top 0.2 m under the place where the grenade lands.
        armoury.direct = [](int ms, std::vector<Pose>& poses) {
            place(poses[1], {0, -0.3 - head_height_m, ms < 1500 ? 3 : 9});
        };
        armoury.run_to(1000);
        Attack dropped = armoury.with(Armoury::frag, down, {0, 2.04, 3});
        dropped.values.charge_ms = 2000;
        armoury.credit(dropped);
        settle(armoury, {"after 305.0 ms: a miss by 200 mm"});
    }
    SECTION("off a body that its blast then reaches") {
        armoury.direct = target_at({0, 0, 3});
        armoury.run_to(1000);
        Attack dropped = armoury.with(Armoury::frag, down, {0, 2, 3});
        dropped.values.charge_ms = 2000;
        armoury.credit(dropped);
        settle(armoury,
               {"caught player 2 in its blast for 54.0 damage", "The hit on player 2 counts at 1.900 s"});
    }
    SECTION("off a body") {
        armoury.direct = target_at({0, 0, 0.5});
        armoury.run_to(1000);
        armoury.submit(armoury.with(Armoury::frag));
        armoury.run_to(4000);
        settle(armoury,
               {"it hit the capsule \"head\" of body 2", "it bounced off the capsule \"head\" of body 2 at"});
    }
}

TEST_CASE("a mine says who tripped it, or how near anyone came") {
    Armoury armoury;
    // The mine lies at the origin. The head, which is 1.65 m above it, comes down to its height and nearer at
    // 1 m/s.
    const auto walk = [&](double nearest_m) {
        armoury.direct = [=](int ms, std::vector<Pose>& poses) {
            place(poses[1], {0, 0.051 - head_height_m, nearest_m + std::abs(ms - 20'000) * 0.001});
        };
        armoury.run_to(1000);
        armoury.submit(armoury.with(Armoury::mine, down));
        armoury.run_to(21'000);
    };
    SECTION("tripped, and cut out through a file") {
        walk(1.1);
        const AttackRecord record = settle(
            armoury,
            {"it stuck to the floor", "After 18.1 s its trigger tripped",
             "Nearest to it was the capsule \"head\" of body 2, at 2.00 m", "caught player 2 in its blast"},
            1000);
        CHECK(AttackQuery{.from = QueryTime{18}, .to = QueryTime{20}}.matches(record, armoury.game));
        CHECK_FALSE(AttackQuery{.from = QueryTime{10}, .to = QueryTime{12}}.matches(record, armoury.game));
    }
    SECTION("cleared at the end of the round") {
        walk(2.5);
        armoury.order(EndAttacks{});
        settle(armoury, {"before it was cancelled by the host", "Verdict: miss: cancelled",
                         "the nearest to come was the capsule \"head\" of body 2, after 19.1 s, at 2.40 m"});
    }
}

TEST_CASE("a mine that outlasts a contact's delay is still told in time from its launch") {
    Armoury armoury;
    // 2^32 fractions are 655 s at 100 Hz.
    armoury.direct = [](int ms, std::vector<Pose>& poses) {
        place(poses[1], {0, 0, ms < 700'900 ? 10 : 0.5});
    };
    armoury.run_to(1000);
    armoury.submit(armoury.with(Armoury::mine, down));
    armoury.run_to(701'500);
    const AttackRecord record = expect(armoury, {"After 700.0 s it exploded", "that time was used"});
    CHECK(record.replayed.back().head.used > record.replayed.front().head.used);
    CHECK_THAT(json_line(record, {armoury.game, armoury.game}),
               ContainsSubstring(R"("used_s":0.9,)") && ContainsSubstring(R"("delay_ms":69999)"));
}

TEST_CASE("an early end says whose it was") {
    Armoury armoury;
    armoury.direct = target_at({0, 0, 2});
    armoury.run_to(1000);
    const auto end = [&](Ending how) { armoury.submit(End{how, {}, armoury.with(rifle)}); };
    SECTION("a charge") {
        armoury.submit(armoury.with(Armoury::satchel, down));
        armoury.run_to(4000);
        SECTION("that its player detonates") {
            end(Ending::detonate);
            settle(armoury, {"satchel was detonated by its player and caught player 2",
                             "After 3000.0 ms it was detonated by its player."});
        }
        SECTION("that its player cancels") {
            end(Ending::cancel);
            settle(armoury, {"After 3000.0 ms it was cancelled by its player."});
        }
        SECTION("that the host detonates") {
            armoury.order(EndAttacks{Ending::detonate, first_player});
            settle(armoury, {"it was detonated by the host."});
        }
        SECTION("whose detonation comes late") {
            armoury.submit(End{Ending::detonate, {}, armoury.attack(3700, 3980)});
            settle(armoury,
                   {"an update to it needed a rewind of 300.0 ms, but this player is allowed 150.0 ms"});
        }
    }
    SECTION("a rocket that the host had ended before it arrived") {
        const Attack shot = armoury.with(rocket, {1, 0, 0});
        armoury.order(EndAttacks{});
        armoury.run_to(1020);
        armoury.submit(shot);
        settle(armoury, {"After 0.0 ms it was cancelled by the host."});
    }
    SECTION("a flame whose attacker is killed") {
        const Attack held = armoury.with(Armoury::flame, {1, 0, 0});
        armoury.submit(held);
        armoury.hold(held, 1300, {1, 0, 0});
        armoury.order(SetHealth{first_body, 0});
        armoury.hold(held, 1500, {1, 0, 0});
        settle(armoury, {"miss: interrupted", "interrupted, since its attacker died"});
    }
}

TEST_CASE("each cause of a clamp in mid-swing has its own words") {
    Armoury armoury;
    armoury.run_to(1000);
    const Attack held = armoury.with(Armoury::flame);
    armoury.submit(held);
    SECTION("a late steer") {
        armoury.run_to(1150);
        armoury.submit(Steer{held.number, armoury.attack(950, 1130, Armoury::flame)});
        const AttackRecord record = settle(
            armoury, {"a rewind of 100.0 ms, and that time was used",
                      "an update to it needed a rewind of 200.0 ms, but this player is allowed 150.0 ms",
                      "hit nobody on the attacker's screen either"});
        CHECK(record.clamps.size() == 1);
    }
    SECTION("a refused steer") {
        armoury.submit(Steer{held.number, armoury.attack(800, 990, Armoury::flame)});
        settle(armoury, {"It was clamped: an update to it broke a rule", "1 of them refused"});
    }
    SECTION("silence") {
        armoury.commit(900, 980);
        settle(armoury,
               {"connection fell silent", "until it was 250.0 ms behind the match. The limit is 250.0 ms"});
    }
}

TEST_CASE("a held attack is measured where it was, and never between two of its places") {
    Armoury armoury;
    const auto stand = [&](const Vec3& root, std::uint8_t team) {
        armoury.direct = [=](int, std::vector<Pose>& poses) {
            place(poses[1], root);
            poses[0].head.team = 1;
            poses[1].head.team = team;
        };
        armoury.run_to(1000);
    };
    const auto use = [&](WeaponIndex weapon, const Vec3& first, const Vec3& then, double until_ms = 1500) {
        const Attack held = armoury.with(weapon, first);
        armoury.submit(held);
        armoury.hold(held, until_ms, then);
    };
    SECTION("a beam that heals") {
        stand({0, 0, 10}, 1);
        armoury.order(SetHealth{second_body, 985});
        use(Armoury::beam, {0, 0, 1}, {0, 0, 1}, 2100);
        settle(armoury, {"Player 1's beam healed player 2 by up to 50.0",
                         "10.0 healing, of which 10.0 was needed, leaving 995.0 health",
                         "of which 5.0 was needed, leaving 1000.0 health", "held for as long as it can be"});
    }
    SECTION("a beam through an enemy") {
        stand({0, 0, 10}, 2);
        use(Armoury::beam, {0, 0, 1}, {0, 0, 1});
        settle(armoury, {"went through player 2, who is no ally,", "this weapon is for allies",
                         "its aim had stopped coming"});
    }
    SECTION("a beam that jumps from one side of an ally to the other") {
        stand({0, 0, 6}, 1);
        use(Armoury::beam, {0.6, 0, 8}, {-0.6, 0, 8});
        // 6 m times the sine of the aim, less the head's radius.
        settle(armoury, {"missed player 2 by 349 mm"});
    }
    SECTION("a flame that falls short") {
        stand({0, 0, 3.65}, 2);
        use(Armoury::flame, {1, 0, 0}, {0, 0, 1});
        settle(armoury, {"missed player 2 by 250 mm", "steered by 10 updates"});
    }
}

TEST_CASE("the pellets of a projectile, and a bullet that pierces, are told one by one") {
    Armoury armoury;
    const auto fan = [&] {
        Attack made = armoury.with(Armoury::flechettes);
        made.pellets = {*quantise_direction({0, -1, 1}), *quantise_direction({-0.2, 0, 1}),
                        *quantise_direction({0, 0, 1})};
        armoury.submit(made, PlayerId::host);
    };
    SECTION("the third pellet is nearest, after the first has ended") {
        armoury.direct = target_at({0.13, 0, 10.05});
        armoury.run_to(1000);
        fan();
        settle(armoury,
               {"ms pellet 1 was stopped by the floor", "to pellet 3, after 100.5 ms: a miss by 30 mm"});
    }
    SECTION("its range ends short of a target that comes nearer") {
        armoury.direct = [](int ms, std::vector<Pose>& poses) {
            place(poses[1], {0, 0, 12.8 - (ms - 1025) * 0.01});
        };
        armoury.run_to(1000);
        fan();
        settle(armoury, {"after 125.0 ms: a miss by 200 mm"});
    }
    SECTION("a bullet goes through a body and a screen") {
        armoury.direct = [&](int, std::vector<Pose>& poses) {
            poses.push_back(head_at(armoury.game, 3, {0, 0, 20}));
        };
        armoury.run_to(1000);
        armoury.submit(armoury.with(Armoury::bullet));
        const AttackRecord record =
            settle(armoury, {"hit player 2 in the head for 40.0 damage and reached body 3 (head) too",
                             "it pierced a wall (wood)", "19.90 m out. Hit group head, 10.0 damage"});
        CHECK_THAT(told(record, armoury.game), !ContainsSubstring("lifetime"));
    }
    SECTION("a bullet passes a body behind a screen that it pierces") {
        armoury.direct = target_at({0.14, 0, 20});
        armoury.run_to(1000);
        armoury.submit(armoury.with(Armoury::bullet));
        CHECK(finding_of(settle(armoury, {"missed player 2 by 40 mm",
                                          "After 100.0 ms its lifetime ran out"})) == Finding::near_miss);
    }
    SECTION("an arrow is stopped by the screen") {
        armoury.direct = target_at({0, 0, 16});
        armoury.run_to(1000);
        armoury.submit(armoury.with(Armoury::bow), PlayerId::host);
        settle(armoury, {"was stopped by a wall before it reached player 2",
                         "its line goes on to the capsule \"head\""});
    }
}
