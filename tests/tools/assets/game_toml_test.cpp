#include "games/builtin.hpp"
#include "shared/formats/game_file/game_file.hpp"
#include "tests/support/arena_toml.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/tools/assets/sample_games.hpp"

namespace hantei::test {
namespace {

using namespace std::chrono_literals;

/// Through the baked file, so that each expectation covers reader, writer and loader.
Game baked(std::string_view text) {
    return value_of(decode_game(encode_game(value_of(parse_game_toml(text)))));
}

std::string utf16(std::u16string_view text, bool big_endian) {
    std::string bytes;
    for (const char16_t unit : text) {
        bytes += static_cast<char>(big_endian ? unit >> 8 : unit & 0xFF);
        bytes += static_cast<char>(big_endian ? unit & 0xFF : unit >> 8);
    }
    return bytes;
}

TEST_CASE("nine lines make a game, and the rest is defaults") {
    const Game game = baked(minimal_game);
    CHECK(game.rules.time.tick_rate.hz == 64);
    CHECK(game.rules.time.snapshot_hz == 32);
    CHECK(game.groups[game.rigs[0].capsules[0].group].name == "body");
    CHECK(game.rigs[0].capsules[0].layers == game.weapons[0].layers);
    CHECK(std::get<RayWeapon>(game.weapons[0].kind).range_m == 500);
    CHECK(game.level.empty());
}

TEST_CASE("the snapshot rate follows the tick rate unless it is given") {
    for (const auto& rates :
         {std::pair{20, 20}, {30, 30}, {50, 50}, {60, 30}, {64, 32}, {128, 32}, {1000, 40}}) {
        const Game game = baked(minimal_game + "[time]\ntick_hz = " + std::to_string(rates.first));
        CHECK(game.rules.time.snapshot_hz == rates.second);
    }
}

TEST_CASE("the limits on a view's age and on the history follow the keys that are given") {
    const auto limits = [](const std::string& keys) {
        const TimeRules time = baked(minimal_game + "[time]\n" + keys).rules.time;
        return std::pair(time.max_view_age, time.history);
    };
    CHECK(limits("max_rewind_ms = 500") == std::pair(500ms, 1000ms));
    CHECK(limits("max_rewind_ms = 600") == std::pair(850ms, 1000ms));
    CHECK(limits("max_rewind_ms = 1000") == std::pair(1250ms, 1750ms));
    CHECK(limits("max_rewind_ms = 10000") == std::pair(10'000ms, 10'500ms));
    CHECK(limits("max_rewind_ms = 600\nhistory_ms = 800") == std::pair(650ms, 800ms));
    CHECK(limits("max_view_age_ms = 2000") == std::pair(2000ms, 2500ms));
}

TEST_CASE("keys that a baked game leaves out have their defaults, and a zero is not taken for one") {
    const Game plain = baked(minimal_game);
    CHECK(plain.rules.time.cooldown_slack == 40ms);
    CHECK_FALSE(plain.weapons[0].origin_tolerance_m);

    const Game game = baked(minimal_game + R"(
        [[weapons]]
        name = "flame"
        kind = "hazard"
        cooldown_ms = 1
        origin_tolerance_m = 0
        respawn_resets_cooldown = true
        hits_own_vehicle = true
        hit_groups = true
        [time]
        cooldown_slack_ms = 0)");
    const Weapon& flame = game.weapons[1];
    CHECK(game.rules.time.cooldown_slack == 0ms);
    CHECK(flame.origin_tolerance_m == 0.0);
    CHECK((flame.respawn_resets_cooldown && flame.hits_own_vehicle));
    CHECK(std::get<HazardWeapon>(flame.kind).hit_groups);
}

TEST_CASE("every rule reaches the loaded game") {
    const Rules rules = baked(minimal_game + R"(
        [rules]
        max_players = 11
        max_bodies = 12
        max_live_attacks = 13
        origin_tolerance_m = 1.5
        friendly_fire = true
        audience = "involved"
        [time]
        tick_hz = 120
        snapshot_hz = 60
        packet_hz = 45
        history_ms = 2001
        interpolation_ms = 102
        max_rewind_ms = 303
        rewind_margin_ms = 104
        max_view_age_ms = 605
        max_future_ms = 106
        max_park_ms = 107
        max_stall_ms = 108
        max_pair_gap_ms = 109
        max_hold_ms = 110
        reconnect_ms = 111
        handover_ms = 112
        [damage]
        enabled = true
        health = 250
        trades = "grace"
        trade_grace_ms = 113
        respawn_ms = 114)")
                            .rules;
    const TimeRules& t = rules.time;
    CHECK(std::vector<std::int64_t>{rules.max_players, rules.max_bodies, rules.max_live_attacks,
                                    t.tick_rate.hz, t.snapshot_hz,
                                    t.packet_hz} == std::vector<std::int64_t>{11, 12, 13, 120, 60, 45});
    CHECK(std::vector{t.history, t.interpolation, t.max_rewind, t.rewind_margin, t.max_view_age, t.max_future,
                      t.max_park, t.max_stall, t.max_pair_gap, t.max_hold, t.reconnect, t.handover,
                      rules.damage.trade_grace,
                      rules.damage.respawn} == std::vector{2001ms, 102ms, 303ms, 104ms, 605ms, 106ms, 107ms,
                                                           108ms, 109ms, 110ms, 111ms, 112ms, 113ms, 114ms});
    CHECK(std::vector{rules.origin_tolerance_m, rules.damage.health} == std::vector{1.5, 250.0});
    CHECK((rules.friendly_fire && rules.damage.enabled));
    CHECK((rules.audience == Audience::involved && rules.damage.trades == Trades::grace));
}

using Numbers = std::vector<double>;

/// The minimal game's weapon, as another kind with more keys.
Weapon weapon_with(const std::string& kind, const std::string& keys) {
    return baked(replaced(minimal_game, "\"ray\"", '"' + kind + '"') + replaced(keys, ";", "\n")).weapons[0];
}

TEST_CASE("every key of a ray reaches the loaded game") {
    const Weapon w = weapon_with(
        "ray",
        "layers = ['hazard', 'damage']; damage = 1; falloff = {start_m = 2, end_m = 3, end_share = 0.4};"
        "range_m = 5; radius_m = 6; counts = 'best'; pellets = 7; spread_degrees = 8; secret_spread = true;"
        "pierce_bodies = 3; pierce_walls_m = 9; pierce_share = 0.1");
    const auto& r = std::get<RayWeapon>(w.kind);
    CHECK(Numbers{w.damage, w.falloff.start_m, w.falloff.end_m, w.falloff.end_share, r.range_m, r.radius_m,
                  r.spread_degrees, r.pierce_walls_m,
                  r.pierce_share} == Numbers{1, 2, 3, 0.4, 5, 6, 8, 9, 0.1});
    CHECK((w.layers == 3 && w.cooldown == 100ms));
    CHECK((r.counts == CapsuleRule::best && r.pellets == 7 && r.secret_spread && r.pierce_bodies == 3));
}

TEST_CASE("every key of a projectile reaches the loaded game") {
    const Weapon w = weapon_with(
        "projectile",
        "speed_mps = 1; gravity_mps2 = 2; radius_m = 3; lifetime_ms = 4; catch_up = true;"
        "explosion = {radius_m = 6, damage = 7, falloff = {start_m = 5}, hurts_attacker = false}");
    const auto& p = std::get<ProjectileWeapon>(w.kind);
    const Explosion& e = p.explosion.value();
    CHECK(Numbers{p.speed_mps, p.gravity_mps2, p.radius_m, e.radius_m, e.damage, e.falloff.start_m,
                  e.falloff.end_m, e.falloff.end_share} == Numbers{1, 2, 3, 6, 7, 5, 6, 0});
    CHECK((p.lifetime == 4ms && p.catch_up && !e.hurts_attacker));
    CHECK(!std::get<ProjectileWeapon>(weapon_with("projectile", "speed_mps = 1;").kind).explosion);
}

TEST_CASE("every key of a projectile's flight, bounce and fuse reaches the loaded game") {
    const auto bullet = std::get<ProjectileWeapon>(
        weapon_with("projectile",
                    "speed_mps = 1; drag_per_m = 0.002; range_m = 3; counts = 'best'; pellets = 4;"
                    "spread_degrees = 5; secret_spread = true; pierce_bodies = 2; pierce_walls_m = 6;"
                    "pierce_share = 0.7")
            .kind);
    CHECK(Numbers{bullet.drag_per_m, bullet.range_m.value(), bullet.spread_degrees, bullet.pierce_walls_m,
                  bullet.pierce_share} == Numbers{0.002, 3, 5, 6, 0.7});
    CHECK((bullet.counts == CapsuleRule::best && bullet.pellets == 4 && bullet.secret_spread &&
           bullet.pierce_bodies == 2));

    const auto mine = std::get<ProjectileWeapon>(
        weapon_with(
            "projectile",
            "speed_mps = 1; lifetime_ms = 0; on_wall = 'bounce'; on_body = 'stick'; restitution = 0.1;"
            "friction = 0.2; max_bounces = 254; trigger = {radius_m = 4, arm_ms = 5}; remote = true")
            .kind);
    CHECK(Numbers{mine.restitution, mine.friction, mine.trigger.value().radius_m} == Numbers{0.1, 0.2, 4});
    CHECK((mine.on_wall == Response::bounce && mine.on_body == Response::stick && mine.remote));
    CHECK((mine.lifetime == 0ms && mine.max_bounces == 254 && mine.trigger->arm == 5ms));
}

TEST_CASE("a projectile's keys have the manual's defaults, and a zero is not taken for one") {
    const Weapon w = weapon_with("projectile", "speed_mps = 1;");
    const auto& plain = std::get<ProjectileWeapon>(w.kind);
    CHECK(Numbers{plain.drag_per_m, plain.pierce_share, plain.restitution, plain.friction} ==
          Numbers{0, 0.5, 0.4, 0.3});
    CHECK((plain.pellets == 1 && plain.on_wall == Response::stop && plain.on_body == Response::stop));
    CHECK_FALSE((plain.range_m || plain.max_bounces || plain.trigger || plain.remote));
    CHECK_FALSE((w.slot || w.targets || w.bounds || w.charge));

    const Weapon zeros =
        weapon_with("projectile",
                    "speed_mps = 1; on_wall = 'bounce'; restitution = 0; friction = 0;"
                    "pierce_share = 0; slot = 0; targets = 'enemies';"
                    "bounds.spread_degrees = [0, 0]; charge = {full_ms = 1, damage_share = 0}");
    const auto& dead = std::get<ProjectileWeapon>(zeros.kind);
    CHECK(Numbers{dead.pierce_share, dead.restitution, dead.friction, zeros.charge.value().damage_share,
                  zeros.charge->speed_share} == Numbers{0, 0, 0, 0, 1});
    CHECK((zeros.slot == 0 && zeros.targets == TargetRule::enemies));
    CHECK(zeros.bounds.value()[Varied::spread_degrees] == Interval{0, 0});
}

TEST_CASE("a weapon's slot, targets, bounds and charge reach the loaded game") {
    const Weapon w = weapon_with(
        "projectile",
        "speed_mps = 3; range_m = 5; slot = 31; targets = 'allies'; damage = -7;"
        "charge = {full_ms = 8, speed_share = 0.1, range_share = 0.2, damage_share = 0.3, cooks = true};"
        "[weapons.bounds]; spread_degrees = [0, 1]; speed_mps = [2, 3]; range_m = [4, 5];"
        "damage_scale = [0.5, 6]; cooldown_ms = [0.25, 107]; added_speed_mps = [0, 8]");
    CHECK((w.slot == 31 && w.targets == TargetRule::allies && w.damage == -7));
    const Charge& charge = w.charge.value();
    CHECK(Numbers{charge.speed_share, charge.range_share, charge.damage_share} == Numbers{0.1, 0.2, 0.3});
    CHECK((charge.full == 8ms && charge.cooks));
    CHECK(w.bounds == ValueBounds{{Interval{0, 1}, Interval{2, 3}, Interval{4, 5}, Interval{0.5, 6},
                                   std::nullopt, Interval{0.25, 107}, Interval{0, 8}}});
    CHECK(weapon_with("melee", "bounds.play_rate = [0.5, 2];").bounds.value()[Varied::play_rate] ==
          Interval{0.5, 2});
}

TEST_CASE("a cooldown keeps its fraction of a millisecond") {
    const auto cooldown = [](const std::string& ms) {
        return baked(replaced(minimal_game, "= 100", "= " + ms)).weapons[0].cooldown;
    };
    CHECK(cooldown("0") == 0ns);
    CHECK(cooldown("0.25") == 250us);
    CHECK(cooldown("66.667") == 66'667us);
    CHECK(cooldown("3599999.999") == 3'599'999'999us);
}

TEST_CASE("every key of an explosion reaches the loaded game") {
    const Weapon w = weapon_with("explosion",
                                 "radius_m = 4; damage = 9; falloff = {start_m = 1}; hurts_attacker = false;"
                                 "hit_groups = true; reports = 'part'");
    const Explosion e = explosion_of(w).value();
    CHECK(Numbers{e.radius_m, e.damage, e.falloff.start_m, e.falloff.end_m, e.falloff.end_share} ==
          Numbers{4, 9, 1, 4, 0});
    CHECK((!e.hurts_attacker && e.hit_groups && e.reports == Reports::part));
    CHECK(explosion_of(weapon_with("explosion", "radius_m = 4;")).value().hurts_attacker);
}

TEST_CASE(
    "a game of 4,096 weapons keeps each one's slot and cooldown group, and bakes to the same bytes again") {
    std::string text = minimal_game;
    for (int i = 1; i < 4096; ++i) {
        text += "[[weapons]]\nname = 'w" + std::to_string(i) +
                "'\nkind = 'ray'\ncooldown_ms = 1\nslot = " + std::to_string(i % 31) + '\n';
    }
    const auto bytes = encode_game(value_of(parse_game_toml(text)));
    const Game game = value_of(decode_game(bytes));
    REQUIRE(game.weapons.size() == 4096);
    for (const std::size_t i : {32U, 255U, 256U, 4095U}) {
        CHECK(game.weapons[i].slot == i % 31);
        CHECK(game.cooldown_groups.at(game.weapons[i].cooldown_group) == 'w' + std::to_string(i));
    }
    CHECK(encode_game(game) == bytes);
}

TEST_CASE("every key of a blade reaches the loaded game") {
    const Weapon w =
        weapon_with("melee",
                    "hilt_m = 1; tip_m = 2; radius_m = 3; from_degrees = 4; to_degrees = 5; roll_degrees = 6;"
                    "guard_degrees = 7; duration_ms = 8; parry_hold_ms = 9");
    const auto& m = std::get<MeleeWeapon>(w.kind);
    CHECK(Numbers{m.hilt_m, m.tip_m, m.radius_m, m.from_degrees, m.to_degrees, m.roll_degrees,
                  m.guard_degrees} == Numbers{1, 2, 3, 4, 5, 6, 7});
    CHECK((m.duration == 8ms && m.parry_hold == 9ms));
}

TEST_CASE("every key of a hazard reaches the loaded game") {
    const auto jet =
        std::get<HazardWeapon>(weapon_with("hazard",
                                           "shape = 'capsule'; radius_m = 2; length_m = 3; range_m = 4; "
                                           "duration_ms = 6; pulse_ms = 5; follows = true")
                                   .kind);
    CHECK(Numbers{jet.radius_m, jet.length_m, jet.range_m} == Numbers{2, 3, 4});
    CHECK((jet.shape == HazardShape::capsule && jet.duration == 6ms && jet.pulse == 5ms && jet.follows &&
           !jet.spreads));
    const auto wall = std::get<HazardWeapon>(
        weapon_with("hazard", "shape = 'box'; size_m = [1, 2, 3]; spreads = true").kind);
    CHECK((wall.shape == HazardShape::box && wall.size_m == Vec3(1, 2, 3) && wall.spreads && !wall.held));
    CHECK(std::get<HazardWeapon>(weapon_with("hazard", "held = true;").kind).held);
}

TEST_CASE("weapons share a cooldown only when they name one group") {
    const std::string weapon = "[[weapons]]\nkind = 'ray'\ncooldown_ms = 1\n";
    const Game game = baked(minimal_game + weapon + "name = 'pistol'\n" + weapon +
                            "name = 'butt'\ncooldown_group = 'rifle'");
    CHECK(game.cooldown_groups == std::vector<std::string>{"rifle", "pistol"});
    CHECK(game.weapons[1].cooldown_group == 1);
    CHECK(game.weapons[2].cooldown_group == 0);
}

TEST_CASE("every key of a rig reaches the loaded game") {
    const Game game = baked(
        "materials = [{name = 'glass', resistance = 0}]\n"
        "groups = [{name = 'shell', multiplier = 0.5}, {name = 'core'}]\n" +
        minimal_game + R"(
        [[rigs]]
        name = "crab"
        eye = "stalk"
        reach_m = 7
        boxes = [{centre_m = [1, 2, 3], size_m = [2, 4, 6], yaw_degrees = 90, pitch_degrees = 90},
                 {centre_m = [0, 0, 0], size_m = [1, 1, 1], roll_degrees = 90, material = "glass"}]
        [rigs.limits]
        speed_mps = 3
        joint_speed_mps = 4
        min_bone_share = 0.5
        max_bone_share = 1.5
        min_scale = 0.25
        max_scale = 2
        [[rigs.sets]]
        name = "hazard"
        capsules = [{name = "claw", group = "core", from_m = [1, 2, 3], to_m = [3, 2, 1], radius_m = 0.5},
                    {name = "stalk", group = "shell", centre_m = [0, 1, 0], radius_m = 0.1, layers = "damage"}])");
    const Rig& crab = game.rigs[1];
    const RigLimits& l = crab.limits;
    CHECK(Numbers{crab.reach_m, l.speed_mps, l.joint_speed_mps, l.min_bone_share, l.max_bone_share,
                  l.min_scale, l.max_scale} == Numbers{7, 3, 4, 0.5, 1.5, 0.25, 2});
    CHECK(crab.eye == 1);
    const RigCapsule &claw = crab.capsules[0], &stalk = crab.capsules[1];
    CHECK((claw.a == Vec3(1, 2, 3) && claw.b == Vec3(3, 2, 1) && claw.radius_m == 0.5 && claw.layers == 2 &&
           claw.group == 1));
    CHECK((stalk.a == Vec3(0, 1, 0) && stalk.b == stalk.a && stalk.layers == 1));
    CHECK(game.groups[stalk.group].multiplier == 0.5);

    const OrientedBox& box = crab.boxes[0].shape;
    CHECK((box.centre == Vec3(1, 2, 3) && box.half_size == Vec3(1, 2, 3)));
    CHECK((box.axes.x == Vec3(0, 0, -1) && box.axes.y == Vec3(1, 0, 0) && box.axes.z == Vec3(0, -1, 0)));
    CHECK(crab.boxes[1].shape.axes.x == Vec3(0, 1, 0));
    CHECK(!game.materials[crab.boxes[0].material].resistance);
    CHECK(game.materials[crab.boxes[1].material].resistance.value() == 0);
}

TEST_CASE("a capsule copied from Unity keeps its side of the body") {
    const std::string text =
        replaced(minimal_game, "from_m = [0, 0.3, 0], to_m = [0, 1.5, 0], radius_m = 0.3",
                 "unity = {center = [0, 0.25, 0], direction = 1, height = 0.5, radius = 0.05, position = "
                 "[0.2, 1.4, 0], "
                 "rotation = [0, 0, -0.70710678, 0.70710678], scale = [1, 1, 2]}");
    // In Unity it is an arm held out along +X, to the right. Here the right is -X.
    const RigCapsule arm = baked(text).rigs[0].capsules[0];
    CHECK(near(arm.a, {-0.3, 1.4, 0}));
    CHECK(near(arm.b, {-0.6, 1.4, 0}));
    CHECK(arm.radius_m == Approx(0.1));
}

TEST_CASE("the same game bakes to the same bytes however it was saved") {
    const std::string arena = test::arena_toml();
    const std::string text = replaced(arena, "\"arena\"", "\"é判定🎯\"");
    const GameHash hash = baked(text).hash;
    CHECK(baked(arena).hash == decode_game(builtin_game_file())->hash);

    CHECK(baked("\xEF\xBB\xBF" + text).hash == hash);
    CHECK(baked(replaced(text, "\n", "\r\n")).hash == hash);
    CHECK(baked(replaced(text, "\n", "\r")).hash == hash);
    CHECK(baked(replaced(text, "tick_hz = 64", "tick_hz = 64.0")).hash == hash);
    CHECK(baked(replaced(text, "multiplier = 1 ", "multiplier = 1.0 ")).hash == hash);
    CHECK(baked(replaced(text, "[0, ", "[-0.0, ")).hash == hash);
    CHECK(baked(replaced(text, "[\"hazard\"]", "'hazard'")).hash == hash);

    const std::string windows = replaced(arena, "\n", "\r\n");
    std::u16string wide(windows.begin(), windows.end());
    wide.replace(wide.find(u"\"arena\""), 7, u"\"é判定🎯\"");
    for (const bool big_endian : {false, true}) {
        CHECK(baked(utf16(u"\uFEFF" + wide, big_endian)).hash == hash);
    }
}

TEST_CASE("a rig in a file of its own bakes as it does inline, and its mistakes name that file") {
    const ScratchFolder folder;
    const std::size_t weapons_at = minimal_game.find("[[weapons]]");
    const std::string rig =
        replaced(replaced(minimal_game.substr(0, weapons_at), "[[rigs]]\n", ""), "rigs.", "");
    const std::string game = folder.write(
        "ゲーム/game.toml", "[[rigs]]\nfile = 'héros\\rig.toml'\n" + minimal_game.substr(weapons_at));
    CHECK_THAT(error_of(read_game_toml(game)),
               ContainsSubstring("game.toml:2: rigs[0].file: ") && ContainsSubstring("No such file"));

    const std::string path = folder.write("ゲーム/héros/rig.toml", rig);
    CHECK(encode_game(value_of(read_game_toml(game))) == encode_game(baked(minimal_game)));

    folder.write("ゲーム/héros/rig.toml", replaced(rig, "radius_m = 0.3", "radius_m = -1"));
    CHECK(error_of(read_game_toml(game)) ==
          path + ":4: sets[0].capsules[0].radius_m: must be from 0.001 to 250, not -1");
}

}  // namespace
}  // namespace hantei::test
