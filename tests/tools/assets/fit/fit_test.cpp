#include <algorithm>
#include <numbers>

#include "base/os/files.hpp"
#include "shared/match/plausibility.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/test_data.hpp"
#include "tests/tools/assets/fit/shell.hpp"
#include "tests/tools/assets/poses.hpp"
#include "tools/assets/character/import.hpp"
#include "tools/assets/character/motion.hpp"
#include "tools/assets/fit/measure.hpp"
#include "tools/assets/fit/rig_text.hpp"
#include "tools/assets/rig_file.hpp"

namespace hantei::test {
namespace {

/// A rig as a user gets it: through its text.
struct Fitted {
    RigFile file;
    RiggedCharacter rigged;
    FitReport report;

    Fitted(const Character& character, const std::string& text)
        : file(needed(parse_rig_file(text, "rig.toml"))),
          rigged(needed(RiggedCharacter::from(character, file.rig))),
          report(needed(measure_fit(rigged, file.groups))) {}
};

Fitted fitted(
    const std::string& path, const FitSettings& options = {},
    const std::function<void(double)>& progress = [](double) {}) {
    const Character character = needed(import_character(path));
    return {character, rig_text(needed(fit_rig(character, options, progress)), character, {path})};
}

Fitted fitted(
    const Figure& figure, const FitSettings& options,
    const std::function<void(double)>& progress = [](double) {}) {
    const ScratchFolder folder;
    return fitted(write_figure(folder, figure), options, progress);
}

FitScore named(const std::vector<FitScore>& scores, const std::string& name) {
    const auto found =
        std::find_if(scores.begin(), scores.end(), [&](const FitScore& score) { return score.name == name; });
    REQUIRE(found != scores.end());
    return *found;
}

/// How many poses a standalone match would refuse, were every clip played at this rate.
int refused_poses(const RiggedCharacter& rigged, const Rig& rig, double tick_hz) {
    const Character& character = rigged.character();
    int refused = 0;
    for (const AnimationClip& clip : character.clips) {
        std::optional<Pose> last;
        for (int tick = 0; tick <= clip.length_s * tick_hz; ++tick) {
            const auto ends = rigged.ends(place_nodes(character, sample(character, clip, tick / tick_hz)));
            const auto pose = quantise({.entity = EntityId{1}}, {}, ends, {&rig, 1});
            refused += !pose || !check_shape(pose->view(), rig) ||
                       (last && !check_motion(last->view(), pose->view(), 1 / tick_hz, rig));
            if (pose) last = *pose;
        }
    }
    return refused;
}

void check_parts_covered(const FitReport& report, double least) {
    CHECK(report.parts.size() == 10);
    for (const FitScore& part : report.parts) {
        INFO(part.name);
        CHECK(part.coverage >= least);
    }
}

/// A ball of radius 1 that rests on the origin.
std::string ball_obj() {
    constexpr int rings = 32, around = 64;
    std::string vertices, faces;
    for (int i = 0; i < (rings + 1) * around; ++i) {
        const int ring = i / around, next = ring * around + (i + 1) % around;
        const double down = std::numbers::pi * ring / rings, turn = 2 * std::numbers::pi * i / around;
        vertices += "v " + std::to_string(std::sin(down) * std::cos(turn)) + ' ' +
                    std::to_string(1 + std::cos(down)) + ' ' +
                    std::to_string(std::sin(down) * std::sin(turn)) + '\n';
        if (ring == rings) continue;
        faces += 'f';
        for (const int corner : {i, next, next + around, i + around}) {
            faces += ' ' + std::to_string(corner + 1);
        }
        faces += '\n';
    }
    return vertices + faces;
}

}  // namespace

TEST_CASE("the figures for a ball are those that geometry gives") {
    const ScratchFolder folder;
    const Character ball = needed(import_character(folder.write("ball.obj", ball_obj())));
    const FitReport report = Fitted(ball, R"(sets = [
        { name = "large", capsules = { name = "large", centre_m = [0, 1, 0], radius_m = 1.25 } },
        { name = "damage", capsules = { name = "small", group = "torso", centre_m = [0, 1, 0], radius_m = 0.5 } },
    ])")
                                 .report;
    const auto about = [](double value) { return Approx(value).margin(0.01); };
    CHECK(report.held_out == HeldOut::directions);
    CHECK(report.sets[0].name == "damage");
    CHECK(report.sets[0].coverage == about(0.25));
    CHECK(report.sets[0].air == 0);
    CHECK(report.sets[0].iou == about(0.25));
    CHECK(report.sets[1].coverage == 1);
    CHECK(report.sets[1].air == about(0.36));
    CHECK(report.sets[1].iou == about(0.64));
    CHECK(named(report.baselines, "sphere").iou == about(1));
    CHECK(named(report.baselines, "capsule").iou == about(1));
    // A convex body's mean shadow is a quarter of its surface: 6 for this cube.
    CHECK(named(report.baselines, "box").iou == about(std::numbers::pi / 6));
}

TEST_CASE("a fitted rig covers its character in clips that it has not seen") {
    // Every way of hiding the real size and axes at once.
    const Figure figure{.names = {},
                        .named_clips = false,
                        .units_per_m = 100,
                        .z_up = true,
                        .turns = 1,
                        .bone_scale = 0.2,
                        .weight_sum = 0.5,
                        .moved_mesh_node = true};
    std::vector<double> progress;
    const Fitted fit = fitted(figure, {}, [&](double done) { progress.push_back(done); });
    const Rig& rig = fit.file.rig;
    CHECK(rig.sets[0].count == 19);
    CHECK(rig.sets[1].name == "hazard");
    CHECK(rig.capsules[rig.eye].name == "head");
    CHECK(length((rig.capsules[rig.eye].a + rig.capsules[rig.eye].b) / 2.0 - Vec3(0, 1.67, 0)) < 0.08);
    CHECK(std::is_sorted(progress.begin(), progress.end()));
    CHECK(progress.back() == Approx(1));

    CHECK(fit.report.held_out == HeldOut::clips);
    CHECK(fit.report.sets[0].coverage > 0.975);
    CHECK(fit.report.sets[0].air < 0.16);
    check_parts_covered(fit.report, 0.93);
    CHECK(fit.report.groups.size() == 4);
    for (const FitScore& group : fit.report.groups) {
        CHECK(group.iou > 0.7);
    }

    CHECK(refused_poses(fit.rigged, rig, 128) == 0);
    CHECK(rig.limits.min_bone_share >= 0.75);
    Rig stiff = rig;
    stiff.limits.joint_speed_mps = 1;
    CHECK(refused_poses(fit.rigged, stiff, 128) > 0);

    // The rig finds its own size in a model that is loaded at the wrong one.
    const ScratchFolder folder;
    const Character giant =
        needed(import_character(write_figure(folder, figure), {.scale = 7, .up = UpAxis::z}));
    const RiggedCharacter rigged = needed(RiggedCharacter::from(giant, rig));
    CHECK(length(rigged.ends(pose_at(rigged.character(), {}))[18].b - rig.capsules[18].b) < 0.001);
}

TEST_CASE("a character with rigid parts, single poses or no clips gets a rig of any size") {
    const auto [figure, capsules, least_iou] = GENERATE(std::tuple{Figure{.rigid = true}, 8, 0.7},
                                                        std::tuple{Figure{.zero_length_clips = true}, 5, 0.5},
                                                        std::tuple{Figure{.clips = 0}, 1, 0.35});
    const Fitted fit = fitted(figure, {.capsules = static_cast<std::size_t>(capsules)});
    CHECK(fit.file.rig.sets[0].count == capsules);
    CHECK(fit.report.sets[0].iou > least_iou);
    CHECK(refused_poses(fit.rigged, fit.file.rig, 64) == 0);
}

TEST_CASE("a rig that is fitted to a bare T-pose follows elbows and knees when they bend") {
    const ScratchFolder folder;
    const Character still = needed(import_character(write_figure(folder, {.clips = 0})));
    const Character moving = needed(import_character(write_figure(folder)));
    const FitReport report = Fitted(moving, rig_text(needed(fit_rig(still)), still, {"hero.gltf"})).report;
    CHECK(report.sets[0].coverage > 0.975);
    check_parts_covered(report, 0.93);
}

TEST_CASE("a clip that runs on the spot has the speed at which the planted foot slides back") {
    Rig rig;
    rig.capsules = {{.radius_m = 0.1, .a = {0, 1.7, 0}}, {.radius_m = 0.1}, {.radius_m = 0.1}};
    const auto velocity_mps = [&](double travel_mps) {
        std::vector<ClipFrame> frames;
        for (int i = 0; i <= 1000; ++i) {
            // Each foot slides back 1.5 m in half a second, then returns through the air.
            const auto foot = [&](double phase) {
                const double height = phase < 0.5 ? 0.1 : 0.3,
                             z = std::abs(phase - 0.5) * 3 + travel_mps * i / 1000;
                return CapsuleEnds{{0, height, z}, {0, height, z}};
            };
            const Vec3 head{0, 1.7, travel_mps * i / 1000};
            frames.push_back(
                {i / 1000.0, {{head, head}, foot(i % 1000 / 1000.0), foot((i + 500) % 1000 / 1000.0)}});
        }
        return ground_velocity_mps(rig, frames).z;
    };
    CHECK(velocity_mps(0) == Approx(3).margin(0.05));
    // With root motion the foot stays put, and the speed is the same.
    CHECK(velocity_mps(3) == Approx(3).margin(0.05));
}

TEST_CASE_METHOD(Shell, "rig check repeats the figures of rig fit, and sees an edit") {
    REQUIRE(run("mkdir rigs\n"
                "hantei rig fit hero.gltf -o rigs/a.toml --capsules 6 --leave-out hat --report a.json\n"
                "hantei rig fit hero.gltf -o b.toml --capsules 6 --leave-out hat --inflate head=1.5 --report "
                "b.json\n"
                "cd rigs\n"
                "hantei rig check a.toml --report ../again.json\n"
                "sed '/\"left_leg\"/d' a.toml >lame.toml\n"
                "hantei rig check lame.toml ../hero.gltf --report ../lame.json\n") == 0);
    CHECK_THAT(folder.read("out"), ContainsSubstring("Left out (see --keep): Torch, Hat"));
    CHECK_THAT(folder.read("out"), ContainsSubstring("Least covered: left_"));
    CHECK(folder.read("err").empty());
    CHECK(folder.read("again.json") == folder.read("a.json"));
    CHECK(figure("lame.json", "coverage") < figure("a.json", "coverage") - 0.05);
    CHECK(figure("b.json", "air") > figure("a.json", "air"));
    const Rig plain = needed(read_rig_file(folder.path("rigs/a.toml"))).rig,
              generous = needed(read_rig_file(folder.path("b.toml"))).rig;
    CHECK(generous.capsules[0].radius_m == Approx(1.5 * plain.capsules[0].radius_m).margin(2e-4));
    CHECK(generous.capsules[1].radius_m == plain.capsules[1].radius_m);

    write_figure(folder, {.names = {}, .props = true});
    CHECK(run("hantei rig check b.toml") == 1);
    CHECK_THAT(folder.read("err"), ContainsSubstring("hero.gltf: the model lacks the rig's bone \"spine\""));
}

TEST_CASE_METHOD(Shell, "a file that is no model, or is cut short, names the cause and leaves no output") {
    const auto half = [](const std::string& text) { return text.substr(0, text.size() / 2); };
    folder.write("notes.gltf", "Remember the milk.");
    folder.write("empty.glb", "");
    folder.write("short.gltf", half(folder.read("hero.gltf")));
    folder.write("short.glb", std::string("glTF\2\0\0\0\0\0\1\0", 12));
    folder.write("short.fbx", half(skinned_fbx()));
    check_refused("gone.glb", "gone.glb: ");
    check_refused("notes.gltf", "not a model");
    check_refused("empty.glb", "the file is empty");
    for (const char* file : {"short.gltf", "short.glb", "short.fbx"}) {
        check_refused(file, "cut short");
    }
    check_refused("hero.gltf --inflate hed=2", "did you mean \"head\"");
    check_refused("hero.gltf --inflate head=1,2", "as in head=1.2");
    check_refused("hero.gltf --scale nan", "--scale");
    check_refused("hero.gltf -o hero.gltf", "hero.gltf");
    check_refused("hero.gltf --capsules 1 -o nowhere/rig.toml", "nowhere/rig.toml");
    folder.write("hero.bin", half(folder.read("hero.bin")));
    check_refused("hero.gltf", "cut short");
    write_figure(folder, {.units_per_m = 100, .root_undoes = false});
    check_refused("hero.gltf", "measures 180 m");
}

TEST_CASE_METHOD(Shell, "the guide leads from a character and a level to a confirmed hit in the viewer") {
    const std::string page(as_text(needed(read_file(HANTEI_GUIDE))));
    const std::size_t guide = page.find("\n## Guide"), end = page.find("\n## ", guide + 1);
    const std::string fence = "```sh\n";
    std::string commands;
    for (std::size_t at = page.find(fence, guide); at < end; at = page.find(fence, at)) {
        at += fence.size();
        commands += page.substr(at, page.find("```", at) - at);
    }
    // A floor 50 m up, so that a bot which is not on it shows.
    folder.write("level.obj", "v -9 50 -9\nv -9 50 9\nv 9 50 9\nv 9 50 -9\nf 1 2 3 4\n");
    REQUIRE(run(commands) == 0);
    CHECK_THAT(folder.read("rig.html"), ContainsSubstring("<html"));
    CHECK_THAT(folder.read("match.html"), ContainsSubstring("<html"));
    CHECK(figure("match.json", "seen_hits") > 20);
    CHECK(figure("match.json", "seen_hits_confirmed") == figure("match.json", "seen_hits"));
    CHECK(figure("match.json", "false_hits") == 0);

    REQUIRE(run("hantei replay match.hrec --jsonl verdicts.jsonl") == 0);
    const std::string verdicts = folder.read("verdicts.jsonl"), hit = R"("kind":"hit")";
    std::vector<double> heights_m;
    for (std::size_t at = verdicts.find(hit); at != std::string::npos; at = verdicts.find(hit, at + 1)) {
        const std::size_t y_at = verdicts.find(',', verdicts.find("\"point\"", at)) + 1;
        heights_m.push_back(std::stod(verdicts.substr(y_at, 32)) - 50);
    }
    REQUIRE(heights_m.size() > 20);
    CHECK(*std::min_element(heights_m.begin(), heights_m.end()) > -0.1);
    // The tallest is a head at the top of a jump.
    CHECK(*std::max_element(heights_m.begin(), heights_m.end()) < 2.7);

    // Players who own their bodies are held to the fitted limits, and the clips do move them.
    const std::string standalone =
        "hantei-sim --virtual --game game.hgame --mode standalone --players 4 --seconds 7 ";
    REQUIRE(run(standalone + "--motion hero.gltf --report moving.json\n" + standalone +
                "--report still.json") == 0);
    CHECK_THAT(folder.read("moving.json"), ContainsSubstring(R"("poses_refused": {})"));
    CHECK(figure("moving.json", "seen_hits_confirmed") > 10);
    CHECK(folder.read("moving.json") != folder.read("still.json"));
}

TEST_CASE("real characters get rigs that fit them and admit their clips", "[data]") {
    const std::string name =
        GENERATE("AnimationLibrary_Godot_Standard.gltf", "Knight.glb", "cesium_man.gltf");
    const auto path = data_file("models/" + name);
    if (!path) return;
    INFO(name);
    const Fitted full = fitted(*path);
    CHECK(full.report.sets[0].coverage >= 0.975);
    CHECK(full.report.sets[0].air <= 0.16);
    CHECK(full.report.sets[0].iou >= 0.83);
    check_parts_covered(full.report, 0.93);
    CHECK(refused_poses(full.rigged, full.file.rig, 128) == 0);

    const Fitted coarse = fitted(*path, {.capsules = 8});
    CHECK(coarse.report.sets[0].iou >= 0.70);
    CHECK(refused_poses(coarse.rigged, coarse.file.rig, 128) == 0);
}

}  // namespace hantei::test
