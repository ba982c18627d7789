#include <fmt/core.h>
#include <glm/gtc/matrix_transform.hpp>

#include "tests/support/test_data.hpp"
#include "tests/tools/assets/figure.hpp"
#include "tests/tools/assets/poses.hpp"
#include "tools/assets/fit/fit.hpp"

namespace hantei::test {
namespace {

/// The bones "arm" and its child "tip", and a triangle on the arm. The clip turns the arm from 0 to 60
/// degrees about Z in a second.
std::string turning_fbx(const std::string& properties) {
    return fmt::format(R"(; FBX 7.4.0 project file
FBXHeaderExtension: {{
    FBXVersion: 7400
}}
GlobalSettings: {{
    Properties70: {{ P: "UnitScaleFactor", "double", "Number", "",100 }}
}}
Objects: {{
    Geometry: 1, "Geometry::", "Mesh" {{
        Vertices: *9 {{ a: 0,0,0,2,0,0,0,1,0 }}
        PolygonVertexIndex: *3 {{ a: 0,1,-3 }}
    }}
    Model: 2, "Model::arm", "Mesh" {{
        Properties70: {{
            P: "Lcl Translation", "Lcl Translation", "", "A",1,2,3
{}
        }}
    }}
    Model: 3, "Model::tip", "LimbNode" {{
        Properties70: {{ P: "Lcl Translation", "Lcl Translation", "", "A",0.5,1,0.25 }}
    }}
    AnimationStack: 8, "AnimStack::turn", "" {{ Version: 100 }}
    AnimationLayer: 9, "AnimLayer::base", "" {{ Version: 100 }}
    AnimationCurveNode: 10, "AnimCurveNode::R", "" {{ Version: 100 }}
    AnimationCurve: 11, "AnimCurve::", "" {{
        KeyTime: *2 {{ a: 0,46186158000 }}
        KeyValueFloat: *2 {{ a: 0,60 }}
    }}
}}
Connections: {{
    C: "OO",2,0
    C: "OO",3,2
    C: "OO",1,2
    C: "OO",9,8
    C: "OO",10,9
    C: "OP",10,2, "Lcl Rotation"
    C: "OP",11,10, "d|Z"
}}
)",
                       properties);
}

/// A capture of a person twice the figure's size, in centimetres, whose arms hang at rest. Its frames are a
/// T-pose, and then three that raise the left arm straight forward and walk along +Z.
std::string capture(bool z_up) {
    const auto offset = [&](double x, double y, double z) {
        return fmt::format("OFFSET {} {} {}\n", 200 * x, 200 * (z_up ? -z : y), 200 * (z_up ? y : z));
    };
    const auto joint = [](const std::string& name, const std::string& at, const std::string& inside) {
        return fmt::format("JOINT {}\n{{\n{}CHANNELS 3 Xrotation Yrotation Zrotation\n{}}}\n", name, at,
                           inside);
    };
    const std::string end = "End Site\n{\n" + offset(0, -0.1, 0) + "}\n";
    std::string arms, legs;
    for (const auto& [side, x] : {std::pair{"_L", 1.0}, {"_R", -1.0}}) {
        const auto name = [side = side](const char* part) { return fmt::format("Actor:{}{}", part, side); };
        arms +=
            joint(name("UpperArm"), offset(0.2 * x, 0.35, 0),
                  joint(name("Forearm"), offset(0, -0.3, 0), joint(name("Hand"), offset(0, -0.25, 0), end)));
        legs +=
            joint(name("Thigh"), offset(0.1 * x, 0, 0),
                  joint(name("Shin"), offset(0, -0.4, 0), joint(name("Foot"), offset(0, -0.3, -0.04), end)));
    }
    std::string frames;
    for (int frame = 0; frame < 4; ++frame) {
        frames += offset(0, 0.9, 0.1 * frame).substr(7);
        frames.back() = ' ';
        for (int bone = 0; bone < 15; ++bone) {
            frames += bone != 3 ? "0 0 0 " : frame > 0 ? "-90 0 0 " : "90 0 0 ";
        }
        frames += '\n';
    }
    return "HIERARCHY\nROOT Actor:Hips\n{\nOFFSET 0 0 0\nCHANNELS 6 Xposition Yposition Zposition Xrotation "
           "Yrotation Zrotation\n" +
           joint("Actor:Spine", offset(0, 0.2, 0), joint("Actor:Head", offset(0, 0.44, 0), end) + arms) +
           legs + "}\nMOTION\nFrames: 4\nFrame Time: 0.05\n" + frames;
}

}  // namespace

TEST_CASE("an FBX node turns by FBX's own formula, whichever pivots and pre- and post-rotation it has") {
    const bool has_pivots = GENERATE(false, true), has_post = GENERATE(false, true);
    const Vec3 pre{90, 0, 30},
        post = has_post ? Vec3(0, 40, 0) : Vec3(0), pivot = has_pivots ? Vec3(0.3, -1, 0.2) : Vec3(0),
        offset = has_pivots ? Vec3(0, 0.1, 0.7) : Vec3(0), geometric = has_pivots ? Vec3(0, 0, 5) : Vec3(0);
    std::string properties;
    for (const auto& [name, v] : {std::pair{"PreRotation", pre},
                                  {"PostRotation", post},
                                  {"RotationPivot", pivot},
                                  {"RotationOffset", offset},
                                  {"GeometricTranslation", geometric}}) {
        properties +=
            fmt::format("P: \"{}\", \"Vector3D\", \"Vector\", \"\",{},{},{}\n", name, v.x, v.y, v.z);
    }
    const ScratchFolder folder;
    Character character = needed(import_character(folder.write("arm.fbx", turning_fbx(properties))));
    character.placement = {};
    CHECK(node_names(character) == std::vector<std::string>{"RootNode", "arm", "tip"});

    const glm::dmat4 one(1);
    const auto euler = [&](const Vec3& degrees) {
        const Vec3 r = glm::radians(degrees);
        return glm::rotate(one, r.z, {0, 0, 1}) * glm::rotate(one, r.y, {0, 1, 0}) *
               glm::rotate(one, r.x, {1, 0, 0});
    };
    for (const double time_s : {0.0, 0.31, 1.0}) {
        CAPTURE(has_pivots, has_post, time_s);
        const glm::dmat4 arm = glm::translate(one, Vec3(1, 2, 3) + offset + pivot) * euler(pre) *
                               euler({0, 0, 60 * time_s}) * glm::inverse(euler(post)) *
                               glm::translate(one, -pivot);
        CHECK(length(bone_at(character, "tip", time_s) - Vec3(arm * glm::dvec4(0.5, 1, 0.25, 1))) < 1e-3);
        const NodePose pose = place_nodes(character, sample(character, character.clips[0], time_s));
        CHECK(gap_m({Vec3(arm * glm::dvec4(Vec3(2, 0, 0) + geometric, 1))}, skin(character, pose)) < 1e-3);
    }
}

TEST_CASE("a clip from another file plays as it does in the model's own") {
    Figure prefixed{.clips = 1};
    for (std::string& name : prefixed.names) {
        name.insert(0, "mixamorig:");
    }
    const Figure source = GENERATE_COPY(Figure{.clips = 1}, prefixed,
                                        Figure{.clips = 1, .units_per_m = 100, .root_undoes = false},
                                        Figure{.clips = 1, .units_per_m = 100, .z_up = true, .bone_scale = 3},
                                        Figure{.clips = 1, .turns = 1});
    const ScratchFolder models, clips;
    const Character own = needed(import_character(write_figure(models, {.clips = 1})));
    const std::string model = write_figure(models, {.clips = 0, .bone_scale = 0.1}),
                      clip = write_figure(clips, source);
    const Character character =
        needed(import_character(model, {.clips = {GENERATE(true, false) ? clip : clips.path("")}}));
    REQUIRE(character.clips.size() == 1);
    CHECK(character.clips[0].name == "hero");
    CHECK(character.clips[0].length_s == Approx(1));
    const auto points_of = [](const Character& of) {
        return skin(of, place_nodes(of, sample(of, of.clips[0], 0.41)));
    };
    CHECK(gap_m(points_of(character), points_of(own)) < 1e-4);
}

TEST_CASE("motion capture in other units, axes and rest pose moves the model's bones the same way") {
    const ScratchFolder folder;
    const std::string clip = folder.write("walk.bvh", capture(GENERATE(false, true)));
    const Character character =
        needed(import_character(write_figure(folder, {.clips = 0}), {.clips = {clip}}));
    CHECK(length(bone_at(character, "hips", 0.15) - Vec3(0, 0.9, 0.3)) < 1e-4);
    CHECK(length(bone_at(character, "hand.L", 0.15) - Vec3(0.2, 1.45, 0.85)) < 1e-4);
    CHECK(length(bone_at(character, "hand.R", 0.15) - Vec3(-0.2, 0.9, 0.3)) < 1e-4);
    // The first frame, which is no part of the motion, is gone.
    CHECK(length(bone_at(character, "hand.L", 0) - Vec3(0.2, 1.45, 0.65)) < 1e-4);
}

TEST_CASE("a file that has no clip for the model is refused with the cause") {
    const ScratchFolder folder, other;
    const std::string model = write_figure(folder);
    const auto refusal = [&](const std::string& clip) {
        return import_character(model, {.clips = {clip}}).error().message;
    };
    CHECK_THAT(refusal(write_figure(other, {.names = {}})),
               ContainsSubstring("names only 0 of the model's 15 bones, and lacks hips"));
    CHECK_THAT(refusal(write_figure(other, {.clips = 0})), ContainsSubstring("hero.gltf: holds no clip"));
    CHECK_THAT(refusal(other.write("a.obj", "")), ContainsSubstring("a.obj: clips must be in"));
    CHECK_THAT(refusal(other.write("a.bvh", "")), ContainsSubstring("a.bvh: the file is empty"));
    CHECK_THAT(refusal(other.write("a.bvh", capture(false).substr(0, 900))), ContainsSubstring("cut short"));
}

TEST_CASE("real motion capture that lacks the model's top joint still carries it along", "[data]") {
    const auto model = data_file("import/arnaud.fbx");
    if (!model) return;
    const Character character = needed(import_character(*model, {.clips = {*data_file("mocap/09_01.bvh")}}));
    for (const double time_s : {0.0, 0.6, 1.2}) {
        CHECK(length(bone_at(character, "Pelvis", time_s) - bone_at(character, "LeftUpLeg", time_s)) < 0.2);
    }
}

TEST_CASE("a real FBX clip runs upright on its model", "[data]") {
    const auto model = data_file("import/arnaud.fbx");
    if (!model) return;
    const Character character =
        needed(import_character(*model, {.clips = {*data_file("import/arnaud_run.fbx")}}));
    CHECK(character.clips.back().length_s == Approx(0.667).margin(0.001));
    for (const double time_s : frame_times(character.clips.back())) {
        CHECK(bone_at(character, "Head", time_s).y > 1.3);
        CHECK(bone_at(character, "LeftFoot", time_s).y < 0.9);
    }
    // Where three.js puts the hips, which move no skin themselves.
    CHECK(length(bone_at(character, "Hips", 0.5) - Vec3(-0.00464, 0.98964, 2.49349)) < 1e-3);
    const ClipExtreme speed = needed(fit_rig(character)).extremes.speed_mps;
    CHECK(speed.clip == "arnaud_run");
    CHECK(speed.value == Approx(5).margin(0.5));
}

}  // namespace hantei::test
