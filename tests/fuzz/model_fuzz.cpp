// A glTF or an OBJ file, by the first byte. Any model that loads becomes a level and a character, whose clips
// are played.

#include <fmt/core.h>
#include <meshoptimizer.h>

#include "base/os/files.hpp"
#include "tests/fuzz/fuzz.hpp"
#include "tools/assets/character/import.hpp"
#include "tools/assets/fit/anatomy.hpp"
#include "tools/assets/import_mesh.hpp"
#include "tools/assets/model/readers.hpp"

namespace hantei::fuzz {
namespace {

/// With `json_and_buffer` a zero byte parts the JSON from its one buffer, so that either can change its
/// length.
enum Form : std::uint8_t { json_and_buffer, whole_file, obj, form_count };

/// A valid file may take gigabytes, which would only slow the search.
constexpr std::size_t max_elements = 2000;

Result<Model> read(int form, Bytes input) {
    if (form == obj) return read_obj(as_text(input));
    const std::size_t end =
        form == whole_file ? input.size() : std::min(as_text(input).find('\0'), input.size());
    const Bytes buffer = input.subspan(std::min(end + 1, input.size()));
    const auto beside = [&](const std::string&) -> Result<Input> {
        return Input(buffer.begin(), buffer.end());
    };
    return read_gltf(input.first(end), ModelParts::all, beside, max_elements);
}

void use(const Model& model) {
    if (const auto mesh = level_mesh(model, {})) {
        for (const MeshTriangle& triangle : mesh->triangles) {
            const bool is_whole =
                *std::max_element(triangle.vertices.begin(), triangle.vertices.end()) < mesh->vertices.size();
            expect(is_whole && triangle.material < mesh->materials.size(), "a level's indices are valid");
        }
    }
    const auto character = character_of(model, {});
    if (!character) return;
    expect(guess_anatomy(*character).parts.size() <= 64, "an anatomy's parts fit a set");
    for (const AnimationClip& clip : character->clips) {
        expect(clip.length_s >= 0 && clip.length_s <= max_clip_s, "a clip is within the limit");
        static_cast<void>(
            skin(*character, place_nodes(*character, sample(*character, clip, clip.length_s / 3))));
    }
}

Input seed(Form form, const std::string& bytes) {
    expect(static_cast<bool>(read(form, as_bytes(bytes))), "the seed loads");
    Input input(1 + bytes.size(), form);
    std::copy(bytes.begin(), bytes.end(), input.begin() + 1);
    return input;
}

template <typename Number>
std::string bytes_of(const std::vector<Number>& numbers) {
    return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)};
}

}  // namespace

void run(Bytes input) {
    if (input.empty()) return;
    if (const auto model = read(input[0] % form_count, input.subspan(1))) use(*model);
}

std::vector<Input> seeds() {
    const std::vector<float> corners{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 0, 0, 1, 1};
    std::vector<std::uint8_t> packed(meshopt_encodeVertexBufferBound(6, 12));
    packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), corners.data(), 6, 12));
    const std::string buffer = bytes_of(corners) + bytes_of<float>({0, 1}) +
                               bytes_of<std::uint8_t>({0, 1, 2, 3}) + std::string(24, '\1') +
                               bytes_of(packed);
    const auto json = [&](const char* uri) {
        return fmt::format(R"({{"asset":{{"version":"2.0"}},"scene":0,"scenes":[{{"nodes":[0,3]}}],
"extensionsRequired":["EXT_meshopt_compression"],"extensions":{{"VRMC_vrm":{{"humanoid":{{"humanBones":{{"head":{{"node":1}}}}}}}}}},
"nodes":[{{"name":"Leg.L","children":[1,2],"rotation":[0,0,0,1]}},{{"matrix":[1,0,0,0,0,1,0,0,0,0,1,0,0,1,0,1]}},
{{"name":"UCX_a_LOD1","mesh":0,"skin":0}},{{"mesh":0,"weights":[0.5],"extensions":{{"EXT_mesh_gpu_instancing":{{"attributes":{{"TRANSLATION":0,"ROTATION":3}}}}}}}}],
"skins":[{{"joints":[0,1],"inverseBindMatrices":6}}],"materials":[{{"name":"a"}}],
"meshes":[{{"primitives":[{{"mode":5,"material":0,"indices":2,"attributes":{{"POSITION":5,"JOINTS_0":4,"WEIGHTS_0":3}},"targets":[{{"POSITION":0}}]}}]}}],
"animations":[{{"samplers":[{{"input":1,"output":0,"interpolation":"CUBICSPLINE"}}],"channels":[{{"sampler":0,"target":{{"node":0,"path":"translation"}}}},
{{"sampler":0,"target":{{"extensions":{{"KHR_animation_pointer":{{"pointer":"/nodes/1/scale"}}}}}}}}]}}],
"accessors":[{{"bufferView":0,"componentType":5126,"count":6,"type":"VEC3"}},{{"bufferView":0,"byteOffset":72,"componentType":5126,"count":2,"type":"SCALAR"}},
{{"bufferView":0,"byteOffset":80,"componentType":5121,"count":4,"type":"SCALAR"}},{{"bufferView":0,"byteOffset":84,"componentType":5121,"normalized":true,"count":6,"type":"VEC4"}},
{{"componentType":5121,"count":6,"type":"VEC4","sparse":{{"count":2,"indices":{{"bufferView":0,"byteOffset":80,"componentType":5121}},"values":{{"bufferView":0,"byteOffset":84}}}}}},
{{"bufferView":1,"componentType":5126,"count":6,"type":"VEC3"}},{{"bufferView":0,"componentType":5120,"count":2,"type":"MAT4"}}],
"bufferViews":[{{"buffer":0,"byteLength":108}},{{"buffer":1,"byteLength":72,"byteStride":12,"extensions":{{"EXT_meshopt_compression":
{{"buffer":0,"byteOffset":108,"byteLength":{},"byteStride":12,"count":6,"mode":"ATTRIBUTES","filter":"NONE"}}}}}}],
"buffers":[{{{}"byteLength":{}}},{{"uri":"data:;base64,AAAA","byteLength":3}}]}})",
                           packed.size(), uri, buffer.size());
    };
    const auto word = [](std::size_t value) {
        return bytes_of<std::uint32_t>({static_cast<std::uint32_t>(value)});
    };
    const std::string chunks =
        word(json("").size()) + "JSON" + json("") + word(buffer.size()) + "BIN" + '\0' + buffer;
    return {seed(json_and_buffer, json(R"("uri":"a%20b.bin",)") + '\0' + buffer),
            seed(whole_file, "glTF" + word(2) + word(12 + chunks.size()) + chunks),
            seed(obj,
                 "o Wall-col\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nusemtl a\nf 1 2 3 4 5 "
                 "6\ng Sky\nf -1/1 -2 \\\n-3\n")};
}

}  // namespace hantei::fuzz
