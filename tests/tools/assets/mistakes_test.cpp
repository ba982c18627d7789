#include "tests/tools/assets/sample_games.hpp"

namespace hantei::test {
namespace {

std::string mistake(const std::string& text) {
    return error_of(parse_game_toml(text));
}

std::string with(const std::string& more) {
    return mistake(minimal_game + more);
}

std::string changing(const std::string& from, const std::string& to) {
    return mistake(replaced(minimal_game, from, to));
}

TEST_CASE("an unknown key suggests the nearest") {
    CHECK(with("rnage_m = 5") == R"(game.toml:10: weapons[0].rnage_m: unknown key; did you mean "range_m"?)");
    CHECK(with("range = 5") == R"(game.toml:10: weapons[0].range: unknown key; did you mean "range_m"?)");
    CHECK(with("[time]\ntickHz = 5") == R"(game.toml:11: time.tickHz: unknown key; did you mean "tick_hz"?)");
    CHECK(with("[time]\ntick_rate = 5") ==
          R"(game.toml:11: time.tick_rate: unknown key; did you mean "tick_hz"?)");
    CHECK(changing("cooldown_ms", "cooldown_s") ==
          R"(game.toml:9: weapons[0].cooldown_s: unknown key; did you mean "cooldown_ms"?)");
    CHECK(changing("[[weapons]]", "[[weapon]]") ==
          R"(game.toml:6: weapon: unknown key; did you mean "weapons"?)");
    CHECK_THAT(changing("from_m = [0, 0.3, 0], to_m", "center_m"),
               ContainsSubstring(R"(did you mean "centre_m"?)"));
    CHECK_THAT(with("[damage]\nzzz = 1"), ContainsSubstring("the choices are enabled, health, trades"));
}

TEST_CASE("an unknown name suggests the nearest") {
    CHECK(with("layers = ['damage',\n'hazrd']") ==
          R"(game.toml:11: weapons[0].layers[1]: unknown layer "hazrd"; did you mean "hazard"?)");
    CHECK_THAT(changing("\"body\",", "'body', group = 'Head',"),
               ContainsSubstring(R"(unknown hit group "Head"; did you mean "head"?)"));
    CHECK_THAT(changing("\"ray\"", "'hitscan'"),
               ContainsSubstring("the choices are ray, projectile, melee, hazard, explosion"));
}

TEST_CASE("a wrong value names its line and key, and what would be right") {
    CHECK(with("range_m = -5") == "game.toml:10: weapons[0].range_m: must be from 0.01 to 20000, not -5");
    CHECK(with("range_m = '5'") == R"(game.toml:10: weapons[0].range_m: must be a number, not the text "5")");
    CHECK(with("range_m = nan") == "game.toml:10: weapons[0].range_m: must be a number, not nan");
    CHECK(with("pellets = 257") == "game.toml:10: weapons[0].pellets: must be from 1 to 32, not 257");
    CHECK(with("pellets = 2.5") == "game.toml:10: weapons[0].pellets: must be a whole number, not 2.5");
    CHECK(with("secret_spread = 1") ==
          "game.toml:10: weapons[0].secret_spread: must be true or false, not 1");
    CHECK(changing("cooldown_ms = 100", "") ==
          "game.toml:6: weapons[0].cooldown_ms: is missing, and has no default");
    CHECK(changing("[0, 1.5, 0]", "[0, 1.5]") ==
          "game.toml:5: rigs[0].sets[0].capsules[0].to_m: must be three numbers, [x, y, z], not a list of 2");
    CHECK_THAT(changing("to_m", "centre_m"), ContainsSubstring("give a capsule one of"));
    CHECK_THAT(with("[[level.planes]]\nnormal = [0, 0, 0]"),
               ContainsSubstring("11: level.planes[0].normal: must not be zero"));
    CHECK_THAT(changing("\"ray\"", "'hazard'\nsize_m = [1, 1, 1]"),
               ContainsSubstring("no effect unless shape is \"box\""));
    CHECK_THAT(with("[[level.meshes]]\nfile = 'a.obj'"), ContainsSubstring("hantei bake"));
}

/// The mistake in the minimal game's weapon, as another kind with one more line, which is line 11.
std::string in_weapon(const std::string& kind, const std::string& needed, const std::string& line) {
    const std::string message =
        mistake(replaced(minimal_game, "\"ray\"", '"' + kind + '"') + needed + '\n' + line);
    const std::string place = "game.toml:11: weapons[0].";
    return message.starts_with(place) ? message.substr(place.size()) : message;
}

std::string in_ray(const std::string& line) {
    return in_weapon("ray", "", line);
}

std::string in_projectile(const std::string& line) {
    return in_weapon("projectile", "speed_mps = 20", line);
}

TEST_CASE("a mistake in a weapon's slot, targets or cooldown says what would be right") {
    CHECK(in_ray("slot = 32") == "slot: must be from 0 to 31, not 32");
    CHECK(in_ray("slot = -1") == "slot: must be from 0 to 31, not -1");
    CHECK(in_ray("targets = 'ally'") == R"(targets: unknown value "ally"; did you mean "allies"?)");
    CHECK_THAT(in_ray("targets = 'friends'"), ContainsSubstring("the choices are enemies, allies, all"));
    CHECK(in_ray("damage = -2e9") == "damage: must be from -1000000000 to 1000000000, not -2000000000");
    CHECK(changing("= 100", "= -0.25") ==
          "game.toml:9: weapons[0].cooldown_ms: must be from 0 to 3600000, not -0.25");
    CHECK_THAT(changing("= 100", "= 1e300"), ContainsSubstring("cooldown_ms: must be from 0 to 3600000"));
}

TEST_CASE("a weapon after the 32nd needs a slot, and there are at most 4,096") {
    const auto more = [](int count, const std::string& keys) {
        std::string text;
        for (int i = 0; i < count; ++i) {
            text +=
                "[[weapons]]\nname = 'w" + std::to_string(i) + "'\nkind = 'ray'\ncooldown_ms = 1\n" + keys;
        }
        return with(text);
    };
    CHECK(more(31, "") == "accepted");
    CHECK(more(32, "") ==
          "game.toml:134: weapons[32].slot: a pose has 32 weapon bits, so each weapon after the 32nd needs a "
          "slot, 0 to 31");
    CHECK(more(4095, "slot = 1\n") == "accepted");
    CHECK_THAT(more(4096, "slot = 1\n"), ContainsSubstring("weapons[4096]: the limit is 4096 weapons"));
}

TEST_CASE("a mistake in a weapon's bounds says what would be right") {
    for (const char* wrong : {"[4, 0]", "4", "[]", "[0, 1, 2]", "{ low = 0, high = 4 }", "'0-4'"}) {
        CHECK(in_ray(std::string("bounds.spread_degrees = ") + wrong) ==
              "bounds.spread_degrees: must be [least, most], such as [0.5, 2]");
    }
    CHECK(in_ray("bounds.spread_degrees = [0, 90]") ==
          "bounds.spread_degrees[1]: must be from 0 to 89, not 90");
    CHECK(in_ray("bounds.spread_degrees = [-1, 4]") ==
          "bounds.spread_degrees[0]: must be from 0 to 89, not -1");
    CHECK(in_ray("bounds.damage_scale = [1, 1e7]") ==
          "bounds.damage_scale[1]: must be from 0 to 1000, not 10000000");
    CHECK(in_ray("bounds.spread_degrees = [0, nan]") ==
          "bounds.spread_degrees[1]: must be a number, not nan");
    CHECK(in_ray("bounds.cooldown_ms = [50, 80]") ==
          "bounds.cooldown_ms: must include the weapon's own value, 100");
    CHECK(in_ray("bounds.spread = [0, 4]") ==
          R"(bounds.spread: unknown key; did you mean "spread_degrees"?)");
    CHECK(in_projectile("bounds.added_speed_mps = [5, 10]") ==
          "bounds.added_speed_mps: must include the weapon's own value, 0");
}

TEST_CASE("bounds on a value that the weapon lacks say which weapons have it") {
    CHECK(in_ray("bounds.speed_mps = [1, 2]") ==
          "bounds.speed_mps: only a projectile has this value to vary");
    CHECK(in_ray("bounds.play_rate = [1, 2]") ==
          "bounds.play_rate: only a melee weapon has this value to vary");
    CHECK(in_projectile("bounds.range_m = [1, 2]") ==
          "bounds.range_m: only a weapon with a range_m has this value to vary");
    CHECK(in_weapon("melee", "", "bounds.spread_degrees = [0, 2]") ==
          "bounds.spread_degrees: only a ray or a projectile has this value to vary");
}

TEST_CASE("a mistake in a charge says what would be right") {
    CHECK(in_ray("charge = { damage_share = 0.5 }") == "charge.full_ms: is missing, and has no default");
    CHECK(in_ray("charge.full_ms = 0") == "charge.full_ms: must be from 1 to 60000, not 0");
    CHECK(in_ray("charge = { full_ms = 9, damage_share = 20 }") ==
          "charge.damage_share: must be from 0 to 1, not 20");
    CHECK(in_ray("charge = { full_ms = 9, speed_share = 0.5 }") ==
          "charge.speed_share: only a projectile has a speed");
    CHECK(in_projectile("charge = { full_ms = 9, range_share = 0.5 }") ==
          "charge.range_share: has no effect unless the weapon has a range_m");
    CHECK(in_ray("charge = { full_ms = 9, cooks = true }") ==
          "charge.cooks: only a projectile that has a lifetime_ms can be cooked");
    CHECK_THAT(in_ray("charge = 1000"), ContainsSubstring("charge: must be one table of keys"));
}

TEST_CASE("a mistake in a projectile's flight says what would be right") {
    CHECK(in_projectile("drag_per_m = 2") == "drag_per_m: must be from 0 to 1, not 2");
    CHECK(in_projectile("drag = 0.1") == R"(drag: unknown key; did you mean "drag_per_m"?)");
    CHECK(in_projectile("range_m = 0") == "range_m: must be from 0.01 to 20000, not 0");
    CHECK_THAT(in_projectile("on_wall = 'ricochet'"),
               ContainsSubstring("the choices are stop, bounce, stick"));
    CHECK(in_projectile("lifetime_ms = 0") ==
          "lifetime_ms: can be 0, for no limit, only if the projectile bounces off walls or sticks");
    CHECK(in_projectile("pellets = 2\nexplosion.radius_m = 1") ==
          "pellets: must be 1 for a projectile that explodes, sticks or has a trigger");
    CHECK(in_projectile("max_bounces = 0\non_wall = 'bounce'") ==
          "max_bounces: must be from 1 to 254, not 0");
    CHECK(in_projectile("restitution = 40\non_body = 'bounce'") ==
          "restitution: must be from 0 to 1, not 40");
    CHECK(in_projectile("trigger.arm_ms = 5") == "trigger.radius_m: is missing, and has no default");
    CHECK(in_projectile("trigger.radius_m = 0") == "trigger.radius_m: must be from 0.01 to 100, not 0");
}

TEST_CASE("a key that another leaves without effect names that other") {
    for (const std::string key : {"restitution", "friction", "max_bounces"}) {
        CHECK(in_projectile(key + " = 1") ==
              key + R"(: has no effect unless on_wall or on_body is "bounce")");
    }
    CHECK(in_projectile("pierce_walls_m = 1\non_wall = 'stick'") ==
          R"(pierce_walls_m: has no effect unless on_wall is "stop")");
    CHECK(in_projectile("pierce_bodies = 1\non_body = 'bounce'") ==
          R"(pierce_bodies: has no effect unless on_body is "stop")");
    CHECK(in_weapon("hazard", "held = true", "follows = true") ==
          "follows: has no effect unless held is false");
}

TEST_CASE("an explosion needs a radius, and takes no key of a projectile's") {
    CHECK(changing("\"ray\"", "'explosion'") ==
          "game.toml:6: weapons[0].radius_m: is missing, and has no default");
    CHECK_THAT(in_weapon("explosion", "radius_m = 3", "speed_mps = 1"),
               ContainsSubstring("speed_mps: unknown key"));
}

TEST_CASE("a default that conflicts is blamed on its table") {
    CHECK_THAT(with("[time]\ninterpolation_ms = 300"),
               ContainsSubstring("game.toml:10: time.max_rewind_ms: must be at least 300"));
}

TEST_CASE("a table written with single brackets is a list of one, and its lines are still found") {
    CHECK_THAT(mistake(replaced(minimal_game, "[[weapons]]", "[weapons]") + "range_m = 0"),
               ContainsSubstring("game.toml:10: "));
}

TEST_CASE("too many capsules are refused by the name of the limit") {
    const auto set = [](const std::string& name, int count) {
        std::string text = "[[rigs.sets]]\nname = '" + name + "'\ncapsules = [\n";
        for (int i = 0; i < count; ++i) {
            text += "{name = '" + name + std::to_string(i) + "', centre_m = [0, 0, 0], radius_m = 1},\n";
        }
        return text + "]\n";
    };
    CHECK(with(set("a", 64) + set("b", 15)) == "accepted");
    CHECK_THAT(with(set("a", 65)),
               ContainsSubstring("game.toml:77: rigs[0].sets[1].capsules[64]: the limit is 64 capsules"));
    CHECK_THAT(with(set("a", 64) + set("b", 16)), ContainsSubstring("the limit is 80 capsules in a rig"));
}

TEST_CASE("a mistake in a part names its line, its key and its cause") {
    // The rig's own keys are on line 12, its box on line 14, and its capsule on line 15.
    const auto rig = [](const std::string& keys, const std::string& box, const std::string& capsule) {
        return with(
            "[[rigs]]\nname = 'knight'\n" + keys + "\nskeleton.bones = [{ name = 'hand' }]\n" +
            "boxes = [{ centre_m = [0, 1, 0], size_m = [1, 1, 1]" + box + " }]\n" +
            "sets = [{ name = 'all', capsules = [{ name = 'head', centre_m = [0, 0, 0], radius_m = 1" +
            capsule + " }] }]");
    };
    const std::string box = "game.toml:14: rigs[1].boxes[0]",
                      capsule = "game.toml:15: rigs[1].sets[0].capsules[0]";
    CHECK(rig("prop = true", ", bone = 'hand'", ", bone = 'hand'") == "accepted");
    CHECK(rig("", ", bone = 'Hand'", "") == box + R"(.bone: unknown bone "Hand"; did you mean "hand"?)");
    CHECK(rig("", ", name = 'head'", "") ==
          box + R"(.name: "head" is used twice; give each a name of its own)");
    CHECK(rig("", ", health = -5", "") == box + ".health: must be from 0.001 to 1000000000, not -5");
    CHECK(rig("reach_m = 0.5", ", bone = 'hand'", "") ==
          box + ": its centre lies 1 m from the root, and must lie within the rig's reach_m of 0.5");
    CHECK(rig("", "", ", body_share = 25") == capsule + ".body_share: must be from 0 to 1, not 25");
    CHECK_THAT(rig("", "", ", material = 'steel'"),
               ContainsSubstring(capsule + R"(.material: unknown material "steel")"));
    CHECK_THAT(with("[[rigs]]\nname = 'slab'\nboxes = [{ centre_m = [0, 1, 0], size_m = [1, 0, 1] }]"),
               ContainsSubstring("must be from 0.001 to 500, not 0"));
    CHECK(rig("health = 0", "", "") ==
          "game.toml:12: rigs[1].health: must be from 0.001 to 1000000000, not 0");
    CHECK(with("[[rigs]]\nfile = 'crate.toml'\nprop = true") ==
          "game.toml:12: rigs[1].prop: does not go with file; write it at the top of the rig's own file");
}

TEST_CASE("too many boxes are refused by the name of the limit") {
    const auto boxes = [](int count) {
        std::string text = "[[rigs]]\nname = 'wall'\nboxes = [\n";
        for (int i = 0; i < count; ++i) {
            text += "{ centre_m = [0, 0, 0], size_m = [1, 1, 1] },\n";
        }
        return text + "]\n";
    };
    CHECK(with(boxes(16)) == "accepted");
    CHECK(with(boxes(17)) == "game.toml:29: rigs[1].boxes[16]: the limit is 16 boxes here, and there are 17");
}

TEST_CASE("what is not TOML is quoted, with advice") {
    CHECK_THAT(with("radius_m = .5"),
               ContainsSubstring("game.toml:10: \"radius_m = .5\"") && ContainsSubstring("write 0.5"));
    CHECK_THAT(with("counts = “best”"), ContainsSubstring("use straight quotes"));
    CHECK_THAT(with("file = \"levels\\map.obj\""), ContainsSubstring("'single quotes'"));
    CHECK_THAT(with("materials = { 木 = 'wood' }"), ContainsSubstring("not ASCII needs quotes"));
    for (const char* part : {"a.", R"(",".)", "'=#'.", R"("\",".)"}) {
        CHECK_THAT(with(replaced(std::string(1000, '.'), ".", part) + "b = 1"), ContainsSubstring("8 dots"));
    }
    CHECK_THAT(with("a = '''it's\n'''' # \"\na.b.c.d.e.f.g.h.i.j = 1"), ContainsSubstring("8 dots"));
    CHECK_THAT(with("dotty = '.........' # ........."), ContainsSubstring("unknown key"));
    CHECK_THAT(with("kind = 'melee'"), ContainsSubstring("game.toml:10: "));
    CHECK(with("# 20\xB0") == "game.toml:10: this line is not UTF-8 text; save the file as UTF-8");
    CHECK_THAT(mistake("\xFF\xFE#"), ContainsSubstring("UTF-16"));
    CHECK_THAT(mistake("\xFF\xFE\x01\xD8"), ContainsSubstring("UTF-16"));
    CHECK_THAT(mistake({"#\0\n\0", 4}), ContainsSubstring("UTF-16 with no byte order mark"));
    CHECK_THAT(mistake({"\0#\0\n", 4}), ContainsSubstring("UTF-16 with no byte order mark"));
    CHECK_THAT(mistake(""), ContainsSubstring("needs at least one [[rigs]]"));
}

TEST_CASE("any slip of the keyboard gives a game, or one line that names a line") {
    const std::string source =
        minimal_game + "falloff = { end_m = 1e1 } # far\n[level]\nplanes = [{ normal = [0, 1, 0] }]\n";
    const std::string_view keys = "[]{}=.,\"'#\\\n -+_0e:\t";
    for (std::size_t at = 0; at < source.size(); ++at) {
        for (std::size_t key = 0; key <= keys.size(); ++key) {
            const std::string text = std::string(source).replace(at, 1, keys.substr(key, 1));
            const std::string message = mistake(text);
            if (message == "accepted") continue;
            if (!message.starts_with("game.toml:") || message.find('\n') != std::string::npos) FAIL(message);
        }
    }
    CHECK(mistake(source) == "accepted");
}

}  // namespace
}  // namespace hantei::test
