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
               ContainsSubstring("the choices are ray, projectile, melee, hazard"));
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
