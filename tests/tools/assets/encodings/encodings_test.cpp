#include <sstream>

#include "tests/support/test_data.hpp"
#include "tests/tools/assets/figure.hpp"
#include "tests/tools/assets/poses.hpp"
#include "tools/assets/fit/fit.hpp"
#include "tools/assets/fit/measure.hpp"
#include "tools/assets/import_mesh.hpp"

namespace hantei::test {
namespace {

/// A folder of the files that encode.js writes. They are made once.
const ScratchFolder& encoded() {
    static const ScratchFolder folder;
    static const int status = [] {
        write_figure(folder, {.clips = 2});
        return std::system(
            ("'" HANTEI_NPM "' '" HANTEI_ENCODER "' encode '" + folder.path("") + "'").c_str());
    }();
    REQUIRE(status == 0);
    return folder;
}

const AnimationClip& clip_named(const Character& character, const std::string& name) {
    const auto found = std::find_if(character.clips.begin(), character.clips.end(),
                                    [&](const AnimationClip& clip) { return clip.name == name; });
    REQUIRE(found != character.clips.end());
    return *found;
}

/// For each triangle, its middle moved 0.1 m along its normal, so that its winding counts too.
std::vector<Vec3> faces_of(const Mesh& mesh) {
    std::vector<Vec3> faces;
    for (const MeshTriangle& triangle : mesh.triangles) {
        const auto corner = [&](int i) {
            const auto& [x, y, z] = mesh.vertices[triangle.vertices[i]];
            return Vec3(x, y, z);
        };
        const Vec3 a = corner(0), b = corner(1), c = corner(2);
        faces.push_back((a + b + c) / 3.0 + normalised(cross(b - a, c - a)) * 0.1);
    }
    return faces;
}

double iou_of(const std::string& path) {
    const Character character = needed(import_character(path));
    const FittedRig fitted = needed(fit_rig(character));
    return needed(measure_fit(needed(RiggedCharacter::from(character, fitted.rig)), fitted.groups))
        .sets[0]
        .iou;
}

}  // namespace

TEST_CASE("bones are where three.js puts them, in every encoding and with every kind of key") {
    const std::string name =
        GENERATE("plain", "sparse", "bytes", "shorts", "quantised", "meshopt", "meshopt-floats");
    const Character character = needed(import_character(encoded().path("hero-" + name + ".glb")));
    std::istringstream lines(encoded().read("hero-" + name + ".txt"));
    std::string clip, bone;
    int count = 0;
    Vec3 expected;
    for (double time_s = 0; lines >> clip >> time_s >> bone >> expected.x >> expected.y >> expected.z;
         ++count) {
        CAPTURE(name, clip, time_s, bone);
        const NodePose pose = place_nodes(character, sample(character, clip_named(character, clip), time_s));
        // three.js leaves a rotation that was rounded to integers off its unit length.
        REQUIRE(length(pose[node_named(character, bone)].origin - expected) <
                (name == "bytes" ? 0.01 : 2e-4));
    }
    CHECK(count == 5 * 4 * static_cast<int>(figure_bones));
}

TEST_CASE("an encoded character's skin moves as its plain original's does") {
    const std::string name = GENERATE("sparse", "bytes", "shorts", "draco", "draco-bytes", "quantised",
                                      "meshopt", "meshopt-floats");
    CAPTURE(name);
    const Character plain = needed(import_character(encoded().path("hero-plain.glb"))),
                    other = needed(import_character(encoded().path("hero-" + name + ".glb")));
    const auto points_of = [](const Character& character) {
        return skin(character,
                    place_nodes(character, sample(character, clip_named(character, "move0"), 0.5)));
    };
    // A rotation in bytes is up to a degree off.
    const double tolerance_m = name == "bytes" ? 0.015 : 0.002;
    CHECK(gap_m(points_of(other), points_of(plain)) < tolerance_m);
    CHECK(gap_m(points_of(plain), points_of(other)) < tolerance_m);
}

TEST_CASE("an encoded level has the triangles of its plain original") {
    const std::string name =
        GENERATE("sparse.glb", "draco.glb", "instanced.glb", "meshopt.glb", "beside.gltf");
    CAPTURE(name);
    const std::vector<Vec3> plain = faces_of(needed(import_mesh(encoded().path("level-plain.glb"), {}))),
                            other = faces_of(needed(import_mesh(encoded().path("level-" + name), {})));
    CHECK(plain.size() == 24);
    CHECK(other.size() == 24);
    CHECK(gap_m(plain, other) < 0.005);
    if (name == "instanced.glb")
        CHECK_THAT(encoded().read("level-" + name), ContainsSubstring("EXT_mesh_gpu_instancing"));
}

TEST_CASE("a compressed file that is cut short anywhere is refused") {
    const std::string whole = encoded().read(GENERATE("hero-draco.glb", "hero-meshopt.glb"));
    const ScratchFolder folder;
    for (std::size_t size = 4; size < whole.size(); size += whole.size() / 23) {
        const auto character = import_character(folder.write("short.glb", whole.substr(0, size)));
        REQUIRE(!character);
        CHECK_THAT(character.error().message, ContainsSubstring("short.glb: the file is cut short"));
    }
}

TEST_CASE("real files in other encodings give what their plain originals give", "[data]") {
    const auto data = data_file("import");
    if (!data) return;
    const double boxman = iou_of(*data + "/boxman.glb");
    for (const char* name : {"/boxman_int16.glb", "/boxman_quant.glb", "/boxman_meshopt.glb"}) {
        CHECK(iou_of(*data + name) == Approx(boxman).margin(0.005));
    }
    CHECK(iou_of(*data + "/cesium_man_u8_weights.glb") ==
          Approx(iou_of(*data_file("models/cesium_man.gltf"))).margin(0.005));
    CHECK(needed(import_character(*data + "/cesium_man_no_bind_matrices.glb")).triangles.size() == 4672);
    CHECK(needed(import_mesh(*data + "/room_inst.glb", {})).triangles.size() == 63'720);
    CHECK(needed(import_mesh(*data + "/instanced.glb", {})).triangles.size() == 6);
}

}  // namespace hantei::test
