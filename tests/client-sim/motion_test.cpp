#include "base/os/files.hpp"
#include "client-sim/motion/clip.hpp"
#include "client-sim/motion/puppet.hpp"
#include "client-sim/motion/walker.hpp"
#include "client-sim/oracle/solids.hpp"
#include "tests/client-sim/arena.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/test_data.hpp"
#include "tools/assets/model/readers.hpp"

using namespace hantei;
using namespace hantei::sim;

namespace {

constexpr double tick_s = 1.0 / 64;

/// The worst of each thing that a standalone match checks, over a run of poses a tick apart.
struct Extremes {
    double off_bones_m = 0, stretch_m = 0, joint_mps = 0, eye_lean_m = 0, highest_eye_m = 0,
           lowest_eye_m = 10;
    std::vector<Ends> last;

    void add(const Puppet& puppet, const Stance& stance) {
        std::vector<Ends> ends;
        std::vector<BoneTransform> bones;
        puppet.pose(stance, ends, &bones);
        REQUIRE(bones.size() == puppet.rig().bones.size());
        std::vector<CapsuleEnds> carried(ends.size());
        ends_from_bones(puppet.rig(), bones, carried);
        for (std::size_t i = 0; i < ends.size(); ++i) {
            off_bones_m =
                std::max({off_bones_m, length(carried[i].a - ends[i].a), length(carried[i].b - ends[i].b)});
            const RigCapsule& rest = puppet.rig().capsules[i];
            stretch_m =
                std::max(stretch_m, std::abs(length(ends[i].a - ends[i].b) - length(rest.a - rest.b)));
            if (!last.empty()) joint_mps = std::max(joint_mps, length(ends[i].b - last[i].b) / tick_s);
        }
        const Vec3& eye = ends[puppet.rig().eye].a;
        eye_lean_m = std::max(eye_lean_m, std::hypot(eye.x, eye.z));
        highest_eye_m = std::max(highest_eye_m, eye.y);
        lowest_eye_m = std::min(lowest_eye_m, eye.y);
        last = ends;
    }

    void check_within(const Rig& rig) const {
        CHECK(off_bones_m < 1e-9);
        CHECK(stretch_m < 1e-9);
        CHECK(joint_mps < rig.limits.joint_speed_mps);
        CHECK(joint_mps > 1);
        CHECK(eye_lean_m <= Puppet::max_eye_lean_m + 1e-9);
    }
};

struct Naming {
    std::string left, right, suffix_left, suffix_right;
    /// Head, then an arm's three joints, then a leg's.
    std::array<std::string, 7> parts;
};

const Naming mixamo{"mixamorig:Left",
                    "mixamorig:Right",
                    "",
                    "",
                    {"mixamorig:Head", "Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot"}};

/// A T-pose, then three frames that face +X with the arms down and the left thigh raised level.
std::string make_bvh(const Naming& names, double unit, bool z_up) {
    const auto offset = [&](double x, double y, double z) {
        return "OFFSET " + std::to_string(x * unit) + ' ' + std::to_string(y * unit) + ' ' +
               std::to_string(z * unit) + '\n';
    };
    const auto joint = [&](const std::string& name, const std::string& at, const std::string& inside) {
        return "JOINT " + name + "\n{\n" + at + "CHANNELS 3 Xrotation Yrotation Zrotation\n" + inside + "}\n";
    };
    const auto end = [](const std::string& at) { return "End Site\n{\n" + at + "}\n"; };
    std::string limbs;
    for (const double side : {1, -1}) {
        const auto name = [&](std::size_t part) {
            return side > 0 ? names.left + names.parts[part] + names.suffix_left
                            : names.right + names.parts[part] + names.suffix_right;
        };
        const std::string out = offset(0.3 * side, 0, 0), down = offset(0, -0.45, 0);
        limbs +=
            joint(name(1), offset(0.2 * side, 0.5, 0), joint(name(2), out, joint(name(3), out, end(out))));
        limbs += joint(name(4), offset(0.1 * side, 0, 0),
                       joint(name(5), down, joint(name(6), down, end(offset(0, 0, 0.15)))));
    }
    const std::string root = std::string("0 0 0 ") + (z_up ? "90" : "0"), still = " 0 0 0 0 0 0 ";
    const std::string t_pose =
        root + " 0 0 0 0 0 0 0 0" + still + "0 0 0" + still + "0 0 0" + still + "0 0 0" + still + '\n';
    const std::string frame =
        root + " 90 0 0 0 0 0 0 -90" + still + "-90 0 0" + still + "0 0 90" + still + "0 0 0" + still + '\n';
    return "HIERARCHY\nROOT Hips\n{\n" + offset(0, 0, 0) +
           "CHANNELS 6 Xposition Yposition Zposition Xrotation Yrotation Zrotation\n" +
           joint(names.parts[0], offset(0, 0.6, 0), end(offset(0, 0.2, 0))) + limbs +
           "}\nMOTION\nFrames: 4\nFrame Time: 0.25\n" + t_pose + frame + frame + frame;
}

Result<Clip> clip_of(std::string_view file) {
    const auto model = read_bvh(file);
    if (!model) return model.error();
    const auto recording = recording_of(*model);
    if (!recording) return recording.error();
    return Clip::from(*recording);
}

std::string error_of(std::string_view file) {
    const auto clip = clip_of(file);
    return clip ? "" : clip.error().message;
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    return text.replace(text.find(from), from.size(), to);
}

}  // namespace

TEST_CASE(
    "A walker averages over 4 m/s, crouches and jumps, within its rig's limits and clear of the walls") {
    const Game game = test::arena();
    const Rig& rig = game.rigs[test::humanoid];
    const Puppet puppet(rig);
    const Ground ground(game.level, AlignedBox{{-1, 0, -0.05}, {1, 2.6, 0.05}}, puppet.height_m());
    Walker walker(ground, puppet.height_m(), rig.limits.speed_mps, Dice(GENERATE(1, 2, 3)));
    // Straight through the door, which it must keep out of.
    const bool chases = GENERATE(false, true);

    constexpr int ticks = 64 * 60;
    Extremes extremes;
    double walked_m = 0, top_mps = 0, highest_m = 0, least_gap_m = never;
    for (int tick = 0; tick < ticks; ++tick) {
        const Vec3 before = walker.stride().position;
        if (chases) walker.chase(Vec3(0, 0, tick / 256 % 2 == 0 ? 5 : -5));
        walker.step(tick_s);
        const Stride& now = walker.stride();
        walked_m += std::hypot(now.position.x - before.x, now.position.z - before.z);
        top_mps = std::max(top_mps, length(now.position - before) / tick_s);
        highest_m = std::max(highest_m, now.position.y);
        extremes.add(puppet, stance_of(now.gait));
        const Vec3 eye = now.position + about_y(now.yaw) * extremes.last[rig.eye].a;
        least_gap_m = std::min(least_gap_m, gap(eye, OrientedBox{{0, 1.3, 0}, {}, {1, 1.3, 0.05}}));
        for (const LevelBox& wall : game.level.shapes().boxes) {
            least_gap_m = std::min(least_gap_m, gap(eye, wall.box));
        }
    }
    CHECK(walked_m / (ticks * tick_s) > 4);
    CHECK(top_mps < 0.8 * rig.limits.speed_mps);
    CHECK(highest_m > 0.5);
    CHECK(least_gap_m > 0.15);
    extremes.check_within(rig);
    CHECK(extremes.lowest_eye_m < extremes.highest_eye_m - 0.3);
}

TEST_CASE("A level with no floor is given one, and a raised floor is stood on") {
    Dice dice(1);
    const Level empty;
    CHECK(Ground(empty, std::nullopt, 1.8).spawn_point(dice).y == 0);

    LevelShapes shapes;
    shapes.boxes.push_back({{{100, 6, 0}, {}, {8, 1, 8}}});
    const Level platform = *Level::from(shapes);
    const Ground ground(platform, std::nullopt, 1.8);
    Walker walker(ground, 1.8, 10, dice);
    double lowest_m = never, farthest_m = 0;
    for (int tick = 0; tick < 2000; ++tick) {
        walker.step(tick_s);
        lowest_m = std::min(lowest_m, walker.stride().position.y);
        farthest_m = std::max(farthest_m, std::abs(walker.stride().position.x - 100));
    }
    CHECK(lowest_m == Approx(7));
    CHECK(farthest_m <= 8);
}

TEST_CASE("A rig that is no humanoid keeps its rest pose") {
    const Game game = test::arena();
    const Puppet snake(game.rigs[test::snake]);
    std::vector<Ends> ends;
    snake.pose(stance_of({{3, 0, 3}, 1, 1, 0}), ends);
    CHECK_FALSE(snake.is_humanoid());
    CHECK(ends.back().a == snake.rig().capsules.back().a);
}

TEST_CASE("A BVH file gives the same stances whatever its units, axis and joint names, without its T-pose") {
    const Naming names = GENERATE(
        Naming(mixamo),
        Naming{"", "", "_l", "_r", {"head", "upperarm", "lowerarm", "hand", "thigh", "calf", "foot"}},
        Naming{"l", "r", "", "", {"head", "Shldr", "ForeArm", "Hand", "Thigh", "Shin", "Foot"}},
        Naming{"Left", "Right", "", "", {"Head", "Shoulder", "Elbow", "Wrist", "Hip", "Knee", "Ankle"}});
    const auto clip = clip_of(make_bvh(names, GENERATE(1.0, 100.0), GENERATE(false, true)));
    REQUIRE(clip);
    CHECK(clip->length_s() == Approx(0.5));

    const Game game = test::arena();
    const Rig& rig = game.rigs[test::humanoid];
    std::vector<Ends> ends;
    Puppet(rig).pose(clip->at(0), ends);
    const auto direction_of = [&](const std::string& name) {
        const auto found =
            std::find_if(rig.capsules.begin(), rig.capsules.end(), [&](auto& c) { return c.name == name; });
        const Ends& capsule = ends[found - rig.capsules.begin()];
        return normalised(capsule.b - capsule.a);
    };
    CHECK(direction_of("left_thigh").z == Approx(1));
    CHECK(direction_of("right_thigh").y == Approx(-1));
    CHECK(direction_of("left_forearm").y == Approx(-1));
    CHECK(direction_of("right_upper_arm").y == Approx(-1));
    CHECK(ends[rig.eye].a.y == Approx(1.68).margin(0.02));
}

TEST_CASE("A file that holds no usable motion is refused with the cause") {
    const std::string good = make_bvh(mixamo, 1, false);
    CHECK_THAT(error_of("a shopping list"), ContainsSubstring("not a motion file"));
    CHECK_THAT(error_of(good.substr(0, 500)), ContainsSubstring("cut short"));
    CHECK_THAT(error_of(replaced(good, "Frames: 4", "Frames: 4000000000")), ContainsSubstring("cut short"));
    CHECK_THAT(error_of(replaced(good, "Time: 0.25", "Time: 0")), ContainsSubstring("time of a frame"));
    CHECK_THAT(error_of(replaced(good, "Xrotation", "Wrotation")), ContainsSubstring("Wrotation"));
    CHECK_THAT(error_of(replaced(good, "RightFoot", "Tail")), ContainsSubstring("right foot"));
}

TEST_CASE("Captured motion stands upright and stays within the humanoid's limits", "[data]") {
    const auto path = test::data_file(GENERATE(as<std::string>{}, "mocap/02_01.bvh", "mocap/02_05.bvh",
                                               "mocap/02_07.bvh", "mocap/09_01.bvh"));
    if (!path) return;
    const auto clip = clip_of(as_text(*read_file(*path)));
    REQUIRE(clip);
    const Game game = test::arena();
    const Puppet puppet(game.rigs[test::humanoid]);
    Extremes extremes;
    for (int tick = 0; tick * tick_s < 2.5 * clip->length_s(); ++tick) {
        extremes.add(puppet, clip->at(tick * tick_s));
    }
    extremes.check_within(puppet.rig());
    CHECK(extremes.lowest_eye_m > 1.1);
    CHECK(extremes.highest_eye_m < 1.95);
}
