#include <algorithm>
#include <map>

#include "tests/support/catch.hpp"
#include "tests/tools/assets/figure.hpp"
#include "tests/tools/assets/poses.hpp"
#include "tools/assets/character/bone_names.hpp"
#include "tools/assets/character/bounds.hpp"
#include "tools/assets/character/import.hpp"
#include "tools/assets/fit/anatomy.hpp"
#include "tools/assets/fit/pose_split.hpp"

namespace hantei::test {
namespace {

Character imported(const Figure& figure, const CharacterOptions& options = {}) {
    const ScratchFolder folder;
    return needed(import_character(write_figure(folder, figure), options));
}

std::string refusal(const std::string& path, const CharacterOptions& options = {}) {
    const auto character = import_character(path, options);
    return character ? "accepted" : character.error().message;
}

std::vector<Vec3> points_at(const Character& character, const Moment& moment) {
    return skin(character, pose_at(character, moment));
}

/// The part that moves each tube, in the figure's order.
std::string parts_of(const Character& character) {
    const Anatomy anatomy = guess_anatomy(character);
    const std::size_t vertices_per_tube = character.vertices.size() / figure_bones;
    std::string names;
    for (std::size_t tube = 0; tube < figure_bones; ++tube) {
        names +=
            anatomy.part_at(main_node(character, static_cast<std::uint32_t>(tube * vertices_per_tube))).name +
            ' ';
    }
    return names;
}

const Moment half_way{0, 0.5};

}  // namespace

TEST_CASE("a clip bends the skin where the bones say") {
    const Character character = imported({});
    REQUIRE(character.clips.size() == 4);
    CHECK(character.clips[1].name == "move1");
    CHECK(character.clips[1].length_s == Approx(1));
    // The top of the left hand's tip is 0.4 m from the elbow, which turns by 90 degrees in half a second.
    CHECK(gap_m({{0.9, 1.49, 0}}, points_at(character, {})) < 1e-5);
    CHECK(gap_m({{0.5, 1.49, 0.4}}, points_at(character, half_way)) < 1e-5);
    CHECK(gap_m({{0.5 + 0.4 * std::sqrt(0.5), 1.49, 0.4 * std::sqrt(0.5)}}, points_at(character, {0, 0.25})) <
          1e-5);
    CHECK(gap_m({{0.9, 1.49, 0}}, points_at(character, {0, 99})) < 1e-5);
    // A quarter of the elbow's ring stays with the upper arm.
    CHECK(gap_m({{0.5 - 0.75 * 0.045, 1.45, 0.25 * 0.045}}, points_at(character, half_way)) < 1e-5);
}

TEST_CASE("the same character comes out however its file holds it") {
    const std::map<std::string, std::pair<Figure, CharacterOptions>> files{
        {"weights that sum to a half", {{.weight_sum = 0.5}, {}}},
        {"weights that sum to 255", {{.weight_sum = 255}, {}}},
        {"a transform on the mesh's node", {{.moved_mesh_node = true}, {}}},
        {"centimetres and Z up under a root", {{.units_per_m = 100, .z_up = true}, {}}},
        {"bare centimetres and Z up",
         {{.units_per_m = 100, .z_up = true, .root_undoes = false}, {.scale = 0.01, .up = UpAxis::z}}},
        {"bones scaled up", {{.bone_scale = 100}, {}}},
        {"bones scaled down", {{.bone_scale = 0.01}, {}}},
        {"no names", {{.names = {}, .named_clips = false}, {}}},
        {"a missing texture", {{.missing_texture = true}, {}}},
        {"clips of no length", {{.zero_length_clips = true}, {}}},
        {"facing +X", {{.turns = 1}, {}}},
        {"facing -Z", {{.turns = 2}, {}}},
        {"facing -Z with no names", {{.names = {}, .turns = 2}, {}}},
        {"facing -X with no names", {{.names = {}, .turns = 3}, {}}},
    };
    const Character plain = imported({});
    for (const auto& [what, file] : files) {
        INFO(what);
        const Character character = imported(file.first, file.second);
        CHECK(character.vertices.size() == plain.vertices.size());
        CHECK(gap_m(points_at(character, {}), points_at(plain, {})) < 1e-4);
        CHECK(gap_m(points_at(character, half_way), points_at(plain, half_way)) < 1e-4);
    }
}

TEST_CASE("a character far from the origin is stood on it") {
    const AlignedBox box = box_around(points_at(imported({.feet = {7, -0.9, -4}}), {}));
    CHECK(box.min.y == Approx(0).margin(1e-5));
    CHECK(box.min.x == Approx(-0.9).margin(1e-4));
    CHECK(box.min.z == Approx(-0.17).margin(0.1));
}

TEST_CASE("rigid parts with no skin follow their nodes") {
    const Character character = imported({.bone_scale = 4, .rigid = true});
    CHECK(gap_m(points_at(character, {}), points_at(imported({}), {})) < 1e-5);
    CHECK(gap_m({{0.5, 1.49, 0.4}, {0.5 - 0.045, 1.45, 0}}, points_at(character, half_way)) < 1e-5);
}

TEST_CASE("an FBX file's own unit and up axis apply to its skin and its clip") {
    const ScratchFolder folder;
    const Character character = needed(import_character(folder.write("sail.fbx", skinned_fbx())));
    CHECK(gap_m({{-0.5, 0, 0}, {0.5, 0, 0}, {0, 2, 0}}, points_at(character, {})) < 1e-5);
    REQUIRE(character.clips.size() == 1);
    CHECK(character.clips[0].length_s == Approx(1));
    CHECK(gap_m({{-0.5, 0, 0}, {0.5, 0, 0}, {0.25, 2, 0}}, points_at(character, half_way)) < 1e-5);
}

TEST_CASE("unnamed nodes and clips get names of their own, and a bone keeps the name that a mesh shares") {
    const Character unnamed = imported({.names = {}, .named_clips = false});
    std::map<std::string, int> uses;
    for (const SkeletonNode& node : unnamed.nodes) {
        ++uses[node.name];
    }
    for (const AnimationClip& clip : unnamed.clips) {
        ++uses[clip.name];
    }
    CHECK(uses.size() == unnamed.nodes.size() + 4);
    CHECK(!uses.contains(""));

    Figure figure;
    figure.names[4] = "Body";
    const Character shared = imported(figure);
    CHECK(gap_m({{0.5, 1.49, 0.4}}, points_at(shared, half_way)) < 1e-5);
    CHECK(shared.nodes[main_node(shared, 4 * 16)].name == "Body");
}

TEST_CASE("what a hand holds is left out, and what the head wears is not") {
    const Figure figure{.props = true};
    const Character character = imported(figure);
    CHECK(character.left_out == std::vector<std::string>{"Torch"});
    CHECK(box_around(points_at(character, {})).max.y == Approx(2));
    CHECK(box_around(points_at(character, {})).max.z < 0.3);

    const Character chosen = imported(figure, {.leave_out = {"h*T"}, .keep = {"torch"}});
    CHECK(chosen.left_out == std::vector<std::string>{"Hat"});
    CHECK(box_around(points_at(chosen, {})).max.z == Approx(1));

    const ScratchFolder folder;
    const std::string path = write_figure(folder, figure);
    CHECK_THAT(refusal(path, {.leave_out = {"Toch"}}), ContainsSubstring("did you mean \"Torch\""));
    CHECK_THAT(refusal(path, {.leave_out = {"*"}}), ContainsSubstring("every mesh is left out"));
}

TEST_CASE("a pattern's stars stand for any text") {
    CHECK(name_matches("1H_Sword_Offhand", "*sword*"));
    CHECK(name_matches("abab", "a*b*b"));
    CHECK(name_matches("", "**"));
    CHECK(!name_matches("ab", "ab*b"));
    CHECK(!name_matches("Sword", "Swor"));
    CHECK(!name_matches("a", "abc*"));
}

TEST_CASE("parts of the body are found from the common names, and from the shape alone") {
    const std::map<std::string, BoneNames> schemes{
        {"Mixamo", bone_names({"mixamorig:Hips", "mixamorig:Spine", "mixamorig:Head"},
                              {"mixamorig:%Arm", "mixamorig:%ForeArm", "mixamorig:%Hand", "mixamorig:%UpLeg",
                               "mixamorig:%Leg", "mixamorig:%Foot"},
                              "Left", "Right")},
        {"Unreal",
         bone_names({"pelvis", "spine_01", "head"},
                    {"upperarm_%", "lowerarm_%", "hand_%", "thigh_%", "calf_%", "foot_%"}, "l", "r")},
        {"Rigify, whose head is a spine", bone_names({"DEF-spine", "DEF-spine.003", "DEF-spine.006"},
                                                     {"DEF-upper_arm.%", "DEF-forearm.%", "DEF-hand.%",
                                                      "DEF-thigh.%", "DEF-shin.%", "DEF-foot.%"},
                                                     "L", "R")},
        {"Unity",
         bone_names({"Hips", "Chest", "Head"},
                    {"%UpperArm", "%LowerArm", "%Hand", "%UpperLeg", "%LowerLeg", "%Foot"}, "Left", "Right")},
        {"none", {}},
    };
    for (const auto& [scheme, names] : schemes) {
        INFO(scheme);
        CHECK(parts_of(imported({.names = names})) ==
              "torso torso head left_arm left_arm left_hand left_leg left_leg left_foot "
              "right_arm right_arm right_hand right_leg right_leg right_foot ");
        if (scheme == "none") continue;
        // The shape would give the same answer, so the names are also read on their own.
        using enum BodyRole;
        const std::array limb{arm, arm, hand, leg, leg, foot};
        for (std::size_t i = 0; i < 12; ++i) {
            CHECK(role_in_name(names[3 + i]) == limb[i % 6]);
            CHECK(side_in_name(names[3 + i]) == (i < 6 ? BodySide::left : BodySide::right));
        }
    }
    CHECK(!role_in_name("Armature"));
    CHECK(role_in_name("Bip01 LThigh") == BodyRole::leg);
    CHECK(!names_an_attachment("Elbow_Pad"));
}

TEST_CASE("no pose that fits a rig also measures it, unless nothing moves") {
    for (const int clips : {1, 2, 5}) {
        const PoseSplit split = split_poses(imported({.clips = clips}));
        CHECK(split.held_out == (clips == 1 ? HeldOut::frames : HeldOut::clips));
        std::vector<int> uses(clips);
        for (const Moment& moment : split.measuring) {
            uses[*moment.clip] |= 1;
            CHECK(std::count(split.fitting.begin(), split.fitting.end(), moment) == 0);
        }
        for (const Moment& moment : split.fitting) {
            if (moment.clip) uses[*moment.clip] |= 2;
        }
        CHECK(std::count(uses.begin(), uses.end(), 0) == 0);
        CHECK(std::count(uses.begin(), uses.end(), 3) == (clips == 1 ? 1 : 0));
    }
    CHECK(split_poses(imported({.clips = 0})).held_out == HeldOut::directions);
    CHECK(split_poses(imported({.clips = 1, .zero_length_clips = true})).held_out == HeldOut::directions);
}

TEST_CASE("motion capture is not taken for a character, though Assimp would make up a mesh for it") {
    const std::string bvh =
        "HIERARCHY\nROOT hips\n{\nOFFSET 0 0 0\nCHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation "
        "Yrotation\n"
        "End Site\n{\nOFFSET 0 1 0\n}\n}\nMOTION\nFrames: 1\nFrame Time: 0.1\n0 0 0 0 0 0\n";
    const ScratchFolder folder;
    CHECK_THAT(refusal(folder.write("run.bvh", bvh)), ContainsSubstring("motion and no mesh"));
    CHECK_THAT(refusal(folder.write("run.gltf", bvh)), ContainsSubstring("not a model"));
}

}  // namespace hantei::test
