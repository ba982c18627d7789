#include <fmt/core.h>

#include "base/os/files.hpp"
#include "tests/tools/assets/sample_games.hpp"
#include "tools/assets/import_mesh.hpp"
#include "tools/assets/model/readers.hpp"

namespace hantei::test {
namespace {

/// Four corners of a square in the XY plane, in the order of a strip, and then a morph target that lifts the
/// last. The buffer's file has a space in its name.
const std::string square = R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
    "nodes": [{"mesh": 0, "name": "wall"}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5, "targets": [{"POSITION": 1}]}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                  {"bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 4, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 96}],
    "buffers": [{"uri": "my%20data.bin", "byteLength": 96}]})";

Result<Model> read(const std::string& json, std::size_t max_elements = max_gltf_elements) {
    const auto beside = [](const std::string& name) -> Result<std::vector<std::uint8_t>> {
        if (name != "my data.bin") return Error{name + ": cannot read it"};
        const std::array<float, 24> numbers{0, 0, 0, 2, 0, 0, 0, 2, 0, 2, 2, 0,
                                            0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 4, 0};
        const auto* bytes = reinterpret_cast<const std::uint8_t*>(numbers.data());
        return std::vector(bytes, bytes + sizeof numbers);
    };
    return read_gltf(as_bytes(json), ModelParts::all, beside, max_elements);
}

/// The area that faces +Z, less that which faces away.
double area_of(const std::string& json) {
    const Mesh mesh = value_of(level_mesh(value_of(read(json)), {}));
    double area = 0;
    for (const auto& [corners, material] : mesh.triangles) {
        const auto &a = mesh.vertices[corners[0]], &b = mesh.vertices[corners[1]],
                   &c = mesh.vertices[corners[2]];
        area += ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
    }
    return area;
}

std::string with_top(const std::string& keys) {
    return replaced(square, R"("scenes")", keys + R"(, "scenes")");
}

TEST_CASE("strips, fans and default morph weights give the triangles that glTF says") {
    CHECK(area_of(square) == 4);
    // In the order of a strip, a fan's second triangle faces the other way.
    CHECK(value_of(read(replaced(square, R"("mode": 5)", R"("mode": 6)"))).meshes[0].triangles[1] ==
          std::array{0U, 2U, 3U});
    CHECK(area_of(replaced(square, R"("mode": 5)", R"("mode": 4.0)")) == 2);
    CHECK(area_of(replaced(square, R"("primitives")", R"("weights": [0.5], "primitives")")) == 6);
    CHECK(area_of(replaced(square, R"("mesh": 0)", R"("mesh": 0, "weights": [1])")) == 8);
}

TEST_CASE("what glTF makes optional may be missing") {
    CHECK(area_of(replaced(square, R"("scenes": [{"nodes": [0]}],)", "")) == 4);
    CHECK(area_of("\xEF\xBB\xBF" + square) == 4);
    const std::string two_scenes =
        replaced(replaced(square, R"([{"nodes": [0]}])", R"([{"nodes": [0]}, {"nodes": [1]}], "scene": 1)"),
                 R"("wall"})", R"("wall"}, {"mesh": 0, "scale": [3, 1, 1]})");
    CHECK(area_of(two_scenes) == 12);

    // Without inverse bind matrices each is the identity, so the joint's scale applies and the node's does
    // not.
    std::string skinned = replaced(with_top(R"("skins": [{"joints": [1]}])"), R"("wall"})",
                                   R"("wall", "skin": 0, "scale": [9, 9, 9]}, {"scale": [2, 1, 1]})");
    skinned = replaced(skinned, R"({"POSITION": 0})", R"({"POSITION": 0, "JOINTS_0": 2, "WEIGHTS_0": 2})");
    CHECK(area_of(replaced(skinned, R"("VEC3"}],)",
                           R"("VEC3"}, {"componentType": 5121, "count": 4, "type": "VEC4"}],)")) == 8);
}

TEST_CASE("a weight that is not a number counts as none, and a position that is not one is refused") {
    // The base64 is 64 bytes of 0xFF, and each four of them are a NaN.
    std::string json =
        replaced(square, R"(bin", "byteLength": 96})",
                 fmt::format(R"(bin", "byteLength": 96}}, {{"uri": "data:;base64,{}w==", "byteLength": 64}})",
                             std::string(85, '/')));
    json =
        replaced(json, R"(0, "byteLength": 96})", R"(0, "byteLength": 96}, {"buffer": 1, "byteLength": 64})");
    CHECK_THAT(error_of(read(replaced(json, R"([{"bufferView": 0,)", R"([{"bufferView": 1,)"))),
               ContainsSubstring("accessors[0] holds a number that is not finite"));
    json = replaced(json, R"("VEC3"}],)", R"("VEC3"}, {"componentType": 5121, "count": 4, "type": "VEC4"},
        {"bufferView": 1, "componentType": 5126, "count": 4, "type": "VEC4"}], "skins": [{"joints": [0]}],)");
    json = replaced(json, R"({"POSITION": 0})", R"({"POSITION": 0, "JOINTS_0": 2, "WEIGHTS_0": 3})");
    CHECK(area_of(replaced(json, R"("mesh": 0)", R"("mesh": 0, "skin": 0)")) == 4);
}

TEST_CASE("a required extension is refused by name only if it bears on geometry") {
    for (const char* name : {"KHR_texture_basisu", "EXT_texture_webp", "KHR_materials_unlit",
                             "KHR_lights_punctual", "VRMC_vrm"}) {
        CHECK(area_of(with_top(fmt::format(R"("extensionsRequired": ["{}"])", name))) == 4);
    }
    CHECK(
        area_of(with_top(
            R"("extensionsRequired": ["ACME_gloss"], "images": [{"uri": "lost.png", "extensions": {"ACME_gloss": {}}}])")) ==
        4);
    CHECK(area_of(with_top(R"("extensionsUsed": ["ACME_nurbs"])")) == 4);
    for (const char* name : {"ACME_nurbs", "EXT_mesh_primitive_restart"}) {
        CHECK_THAT(error_of(read(with_top(fmt::format(R"("extensionsRequired": ["{}"])", name)))),
                   ContainsSubstring(name) && !ContainsSubstring("damaged"));
    }
}

TEST_CASE("VRM's humanoid names the bones") {
    for (
        const char* keys :
        {R"("VRM": {"humanoid": {"humanBones": [{"bone": "leftHand", "node": 0}, {"bone": "jaw", "node": -1}]}})",
         R"("VRMC_vrm": {"humanoid": {"humanBones": {"leftHand": {"node": 0}}}})"}) {
        CHECK(value_of(read(with_top(fmt::format(R"("extensions": {{{}}})", keys)))).nodes[0].humanoid_name ==
              "leftHand");
    }
}

TEST_CASE("a glTF file that is wrong, or past a limit, is refused with the place") {
    const auto refusal = [](const std::string& from, const std::string& to) {
        return error_of(read(replaced(square, from, to)));
    };
    CHECK_THAT(refusal(R"("2.0")", R"("1.0")"), ContainsSubstring("export it as glTF 2.0"));
    CHECK_THAT(refusal(R"("mesh": 0)", R"("mesh": 1)"),
               ContainsSubstring("nodes[0].mesh refers to item 1 of a list of 1"));
    CHECK_THAT(refusal(R"("count": 4)", R"("count": 9)"),
               ContainsSubstring("accessors[0] runs past the end"));
    CHECK_THAT(refusal(R"("count": 4)", R"("count": 4e9)"), ContainsSubstring("the limit is 50000000"));
    CHECK_THAT(refusal(R"(bin", "byteLength": 96)", R"(bin", "byteLength": 99)"),
               ContainsSubstring("is cut short: it has 96 of 99 bytes"));
    CHECK_THAT(refusal("my%20data", "https://example.invalid/a"), ContainsSubstring("not a relative path"));
    CHECK_THAT(error_of(read(square, 3)), ContainsSubstring("the limit is 3"));
    CHECK(
        value_of(read(replaced(square, R"("mesh": 0)", R"("mesh": 0, "children": [0])"))).instances.empty());
}

}  // namespace
}  // namespace hantei::test
