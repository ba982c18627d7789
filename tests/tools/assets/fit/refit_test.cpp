#include "tests/tools/assets/fit/shell.hpp"
#include "tests/tools/assets/poses.hpp"
#include "tools/assets/game_toml.hpp"
#include "tools/assets/rig_file.hpp"

namespace hantei::test {
namespace {

const RigCapsule* find_capsule(const Rig& rig, const std::string& name) {
    const auto found = std::find_if(rig.capsules.begin(), rig.capsules.end(),
                                    [&](const RigCapsule& capsule) { return capsule.name == name; });
    return found == rig.capsules.end() ? nullptr : &*found;
}

/// The figure, 30 % larger.
const Figure grown{.units_per_m = 1.3, .root_undoes = false, .props = true};

}  // namespace

TEST_CASE_METHOD(Shell, "a fit records how it turned and shifted the model, and a refit follows the model") {
    const auto fitted_place_of = [&](const Vec3& in_model) {
        REQUIRE(run("hantei rig fit hero.gltf --capsules 3") == 0);
        const Rig rig = needed(read_rig_file(folder.path("rig.toml"))).rig;
        return basis_of(rig.model_rotation).to_world(in_model) + rig.model_position;
    };
    CHECK(length(fitted_place_of({1, 2, 3}) - Vec3(1, 2, 3)) < 1e-6);

    // After its turn it stands at (-4, -0.9, -7) and faces +X, so this point is 1 m ahead of it.
    write_figure(folder, {.turns = 1, .feet = {7, -0.9, -4}});
    CHECK(length(fitted_place_of({-3, -0.9, -7}) - Vec3(0, 0, 1)) < 0.1);
}

TEST_CASE_METHOD(Shell,
                 "a refit repeats the recorded flags and keeps every edit, and check fails until then") {
    REQUIRE(run("hantei rig fit hero.gltf --capsules 7 --inflate head=1.2 --leave-out Hat --group "
                "tail=foot.R --name man\n"
                "cp rig.toml first.toml\n") == 0);
    std::string text = folder.read("rig.toml");
    const auto edit = [&](const std::string& from, const std::string& until, const std::string& to) {
        const std::size_t at = text.find(from);
        REQUIRE(at != std::string::npos);
        text.replace(at, text.find(until, at + from.size()) - at, to);
    };
    edit(R"({ name = "head", group = "head")", ", radius_m",
         "# Ask design first.\n{ name = \"head\", group = \"body\"");
    edit(R"({ name = "left_leg", group = "leg", radius_m)", ",",
         R"({ name = "left_leg", group = "leg", radius_m = 0.25)");
    edit(R"({ name = "right_leg")", "\n",
         R"({ name = "horn", bone = "hand.L", centre_m = [0, 0.1, 0], radius_m = 0.05 }, # Mine.)");
    edit("\nspeed_mps", "\n", "\nspeed_mps = 7.5\nmax_scale = 2");
    edit(R"(# { name = "hand.L")", ",", R"({ name = "hand.L")");
    folder.write("rig.toml", text);
    REQUIRE(run("hantei rig check rig.toml --report edited.json") == 0);

    write_figure(folder, grown);
    CHECK(run("hantei rig check rig.toml --report grown.json") == 1);
    CHECK_THAT(folder.read("err"),
               ContainsSubstring("rig.toml no longer matches hero.gltf: the skeleton is 30 % larger"));
    CHECK(figure("grown.json", "coverage") < figure("edited.json", "coverage") - 0.05);

    REQUIRE(
        run("hantei rig fit\ncp rig.toml second.toml\nhantei rig fit hero.gltf\nhantei rig check rig.toml") ==
        0);
    CHECK(folder.read("rig.toml") == folder.read("second.toml"));
    CHECK_THAT(folder.read("out"),
               ContainsSubstring("Repeated from the last fit: --name man --capsules 7 --inflate head=1.2") &&
                   ContainsSubstring("head.group, left_leg.radius_m, horn (added), right_leg (removed)"));
    CHECK_THAT(folder.read("rig.toml"), ContainsSubstring("# Ask design first.\n  { name = \"head\"") &&
                                            ContainsSubstring("}, # Mine.\n"));
    const RigFile first = needed(read_rig_file(folder.path("first.toml"))),
                  second = needed(read_rig_file(folder.path("rig.toml")));
    const Rig& rig = second.rig;
    CHECK(rig.name == "man");
    CHECK(second.groups[find_capsule(rig, "head")->group] == "body");
    CHECK(find_capsule(rig, "head")->radius_m ==
          Approx(1.3 * find_capsule(first.rig, "head")->radius_m).epsilon(0.1));
    CHECK(find_capsule(rig, "left_leg")->radius_m == 0.25);
    CHECK(find_capsule(rig, "right_leg") == nullptr);
    CHECK(find_capsule(rig, "horn")->a.x == Approx(1.3 * 0.75).margin(1e-3));
    CHECK(rig.limits.speed_mps == 7.5);
    CHECK(rig.limits.max_scale == 2);
    // A game needs no definition of the group "tail".
    CHECK(needed(parse_game_toml(
                     "rigs = {file = 'rig.toml'}\nweapons = {name = 'a', kind = 'ray', cooldown_ms = 1}",
                     folder.path("game.toml")))
              .groups.back()
              .name == "tail");
}

TEST_CASE_METHOD(
    Shell, "a fit links each bone to its nearest listed ancestor, and a refit moves none without need") {
    REQUIRE(run("hantei rig fit hero.gltf") == 0);
    const auto bones = [&] { return needed(read_rig_file(folder.path("rig.toml"))).rig.bones; };
    const auto parents = [](const std::vector<RigBone>& of) {
        std::map<std::string, std::string> names;
        for (const RigBone& bone : of) {
            names[bone.name] = bone.parent == no_bone ? "" : of[bone.parent].name;
        }
        return names;
    };
    const auto order = [&] {
        std::vector<std::string> names;
        std::ranges::transform(bones(), std::back_inserter(names), &RigBone::name);
        return names;
    };
    const auto linked = parents(bones());
    CHECK(linked.at("foot.L") == "shin.L");
    CHECK(linked.at("hand.R") == "forearm.R");
    CHECK(std::ranges::count(bones(), no_bone, &RigBone::parent) == 1);

    // The left foot has no children, so it may come last.
    const std::string move_foot =
        R"(sed -i -e '/^  { name = "foot.L", /{h;d}' -e '/^.skeleton/,/^]/{/^]/{x;G}}' rig.toml)"
        "\n";
    REQUIRE(run(move_foot) == 0);
    const auto by_hand = order();
    REQUIRE(by_hand.back() == "foot.L");
    REQUIRE(run("hantei rig fit") == 0);
    CHECK(order() == by_hand);
    CHECK_THAT(folder.read("out"), !ContainsSubstring("order"));

    // A rig without parents may list a child first.
    REQUIRE(run(R"(sed -i -e 's/parent = "[^"]*", //' -e 's/name = "foot.L"/name = "swapped"/' )"
                R"(-e 's/name = "shin.L"/name = "foot.L"/' -e 's/"swapped"/"shin.L"/' rig.toml)"
                "\nhantei rig fit") == 0);
    CHECK(parents(bones()) == linked);
    CHECK_THAT(folder.read("out"), ContainsSubstring("The order of the bones has changed"));
}

TEST_CASE(
    "a rig file is read without a game, whatever its armour is made of and whatever group a box is in") {
    const RigFile file = needed(parse_rig_file(R"(name = "guard"
        boxes = [{ centre_m = [0, 1, 1], size_m = [1, 1, 1], group = "gear", material = "oak" }]
        sets = [{ name = "all", capsules = [{ name = "cap", centre_m = [0, 2, 0], radius_m = 1, material = "tin" }] }])",
                                               "rig.toml"));
    CHECK(file.materials.at(file.rig.capsules.at(0).material) == "tin");
    CHECK(file.materials.at(file.rig.boxes.at(0).material) == "oak");
    CHECK(file.groups.at(file.rig.boxes.at(0).group) == "gear");
}

TEST_CASE_METHOD(Shell, "a rig that does not record its fit is checked, and replaced only by force") {
    write_figure(folder, {.units_per_m = 100, .root_undoes = false});
    REQUIRE(run("hantei rig fit hero.gltf --capsules 2 --scale 0.01 -o new.toml\n"
                "sed -e '/^.fit.$/,$d' -e '/^scale/d' new.toml >rig.toml\n"
                "hantei rig check rig.toml") == 0);
    CHECK_THAT(folder.read("out"), ContainsSubstring("scaled by 0.01 to match the rig"));
    const std::string earlier = folder.read("rig.toml"),
                      fit = "hantei rig fit hero.gltf --capsules 2 --scale 0.01";
    CHECK(run(fit) == 1);
    CHECK_THAT(folder.read("err"), ContainsSubstring("any edits in it would be lost; give --force"));
    CHECK(folder.read("rig.toml") == earlier);
    CHECK(run(fit + " --force") == 0);
    CHECK(folder.read("rig.toml") == folder.read("new.toml"));
}

TEST_CASE_METHOD(Shell,
                 "the rig file remembers its clips and says which sets a limit, and check sees a change in "
                 "them or the skin") {
    const ScratchFolder other;
    write_figure(other, {.clips = 1});
    folder.write("clips/kick.gltf", other.read("hero.gltf"));
    folder.write("clips/hero.bin", other.read("hero.bin"));
    write_figure(folder, {.clips = 0, .props = true});
    REQUIRE(run("mkdir rigs\nhantei rig fit hero.gltf --capsules 3 --clip clips/kick.gltf -o rigs/a.toml\n"
                "cd rigs\nhantei rig check a.toml\nhantei view a.toml") == 0);
    CHECK_THAT(folder.read("rigs/a.toml"),
               ContainsSubstring(R"(clips = ["../clips/kick.gltf"])") &&
                   ContainsSubstring("# Set by the clip \"kick\", which moves an end at"));
    CHECK_THAT(folder.read("out"),
               ContainsSubstring("Clip kick: 1.000 s") && ContainsSubstring("capsules, 1 clip"));

    CHECK(run("sed 's/^joint_speed_mps.*/joint_speed_mps = 0.1/' rigs/a.toml >rigs/b.toml\nhantei rig check "
              "rigs/b.toml") == 1);
    CHECK_THAT(folder.read("err"), ContainsSubstring("the clip \"kick\" needs joint_speed_mps"));
    write_figure(folder, {.clips = 0});
    CHECK(run("hantei rig check rigs/a.toml") == 1);
    CHECK_THAT(folder.read("err"), ContainsSubstring("the model measures 1.80 x 1.80"));

    const std::string play = "hantei-sim --virtual --game game.toml --players 2 --seconds 1 --motion ";
    folder.write("game.toml",
                 "rigs = {file = 'rigs/a.toml'}\nweapons = {name = 'a', kind = 'ray', cooldown_ms = 100}");
    CHECK(run(play + "rigs/a.toml\n" + play + "hero.gltf --clip clips") == 0);
    CHECK(run(play + "hero.gltf") == 1);
}

}  // namespace hantei::test
