// FBX and BVH, which Assimp parses. No other file includes Assimp.

#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/core.h>
#include <assimp/Importer.hpp>

#include <algorithm>
#include <cstdlib>

#include "base/text/plain_text.hpp"
#include "base/text/suggest.hpp"
#include "tools/assets/model/fbx_pivots.hpp"
#include "tools/assets/model/readers.hpp"

namespace hantei {
namespace {

constexpr std::size_t max_bvh_joints = 1024;
/// What Assimp takes for a file that does not say.
constexpr double default_ticks_per_s = 25;

Affine matrix_of(const aiMatrix4x4& m) {
    return {{{m.a1, m.b1, m.c1}, {m.a2, m.b2, m.c2}, {m.a3, m.b3, m.c3}}, {m.a4, m.b4, m.c4}};
}

std::optional<Vec3> value_of(const aiVector3D& v) {
    const Vec3 value{v.x, v.y, v.z};
    if (!is_finite(value)) return std::nullopt;
    return value;
}

std::optional<Quat> value_of(const aiQuaternion& q) {
    if (!is_finite(Vec3(q.x, q.y, q.z)) || !std::isfinite(q.w)) return std::nullopt;
    return unit_quaternion({q.x, q.y, q.z, q.w});
}

Error damaged(std::string_view what) {
    return {fmt::format("is damaged: {}", what)};
}

Result<void> read_nodes(const aiScene& scene, ModelParts parts, Model& model) {
    std::vector<std::pair<const aiNode*, std::uint32_t>> pending{{scene.mRootNode, no_parent}};
    while (!pending.empty()) {
        const auto [node, parent] = pending.back();
        pending.pop_back();
        const auto index = static_cast<std::uint32_t>(model.nodes.size());
        const Affine matrix = matrix_of(node->mTransformation);
        if (!matrix.is_finite())
            return damaged(fmt::format("the node {} is not finite", in_quotes(node->mName.C_Str())));
        model.nodes.push_back({node->mName.C_Str(), parent, decompose(matrix), matrix});
        for (unsigned i = 0; parts != ModelParts::clips && i < node->mNumMeshes; ++i) {
            if (node->mMeshes[i] >= scene.mNumMeshes) return damaged("a node's mesh is missing");
            model.instances.push_back({index, node->mMeshes[i]});
        }
        for (unsigned i = node->mNumChildren; i > 0; --i) {
            pending.emplace_back(node->mChildren[i - 1], index);
        }
    }
    return {};
}

Result<ModelMesh> read_mesh(const aiScene& scene, const aiMesh& source,
                            const std::map<std::string_view, std::uint32_t>& nodes) {
    aiString material;
    if (source.mMaterialIndex < scene.mNumMaterials)
        scene.mMaterials[source.mMaterialIndex]->Get(AI_MATKEY_NAME, material);
    ModelMesh mesh{source.mName.C_Str(), material.C_Str()};
    if (source.mVertices == nullptr) return mesh;
    for (const aiVector3D& vertex : std::span(source.mVertices, source.mNumVertices)) {
        const auto position = value_of(vertex);
        if (!position) return damaged("a vertex is not finite");
        mesh.vertices.push_back({*position});
    }
    for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
        if (face.mNumIndices != 3) continue;
        if (*std::max_element(face.mIndices, face.mIndices + 3) >= mesh.vertices.size())
            return damaged("a face's vertex is missing");
        mesh.triangles.push_back({face.mIndices[0], face.mIndices[1], face.mIndices[2]});
    }
    for (const aiBone* bone : std::span(source.mBones, source.mNumBones)) {
        const auto node = nodes.find(bone->mName.C_Str());
        const Affine inverse_bind = matrix_of(bone->mOffsetMatrix);
        if (node == nodes.end() || !inverse_bind.is_finite()) {
            return damaged(fmt::format("the bone {} is not in the scene, or not finite",
                                       in_quotes(bone->mName.C_Str())));
        }
        for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights)) {
            if (weight.mVertexId >= mesh.vertices.size() || !std::isfinite(weight.mWeight))
                return damaged("a weight is not finite, or its vertex is missing");
            mesh.vertices[weight.mVertexId].add_weight(static_cast<std::uint32_t>(mesh.joints.size()),
                                                       weight.mWeight);
        }
        mesh.joints.push_back({node->second, inverse_bind});
    }
    for (SkinVertex& vertex : mesh.vertices) {
        vertex.normalise_weights();
    }
    return mesh;
}

/// False if a key is not finite.
template <typename Key, typename Value>
bool read_keys(const Key* keys, unsigned count, double ticks_per_s, Curve<Value>& curve) {
    for (const Key& key : std::span(keys, count)) {
        const auto value = value_of(key.mValue);
        const double time_s = key.mTime / ticks_per_s;
        if (!value || !std::isfinite(time_s)) return false;
        curve.add(time_s, *value);
    }
    return true;
}

/// Leaves the tracks without nodes, and gives the name of each track's node in `channel_names`.
Result<AnimationClip> read_clip(const aiAnimation& animation, std::vector<std::string>& channel_names) {
    const double rate = animation.mTicksPerSecond > 0 ? animation.mTicksPerSecond : default_ticks_per_s;
    AnimationClip clip{animation.mName.C_Str()};
    for (const aiNodeAnim* channel : std::span(animation.mChannels, animation.mNumChannels)) {
        Track& track = clip.tracks.emplace_back();
        channel_names.emplace_back(channel->mNodeName.C_Str());
        if (!read_keys(channel->mPositionKeys, channel->mNumPositionKeys, rate, track.positions) ||
            !read_keys(channel->mRotationKeys, channel->mNumRotationKeys, rate, track.rotations) ||
            !read_keys(channel->mScalingKeys, channel->mNumScalingKeys, rate, track.scales)) {
            return damaged(fmt::format("the clip {} has a key that is not finite", in_quotes(clip.name)));
        }
        clip.length_s = std::max(clip.length_s, track.end_s());
    }
    if (clip.length_s <= max_clip_s) return clip;
    return Error{fmt::format("the clip {} is longer than the limit, an hour", in_quotes(clip.name))};
}

Result<Model> model_of(const aiScene& scene, ModelParts parts) {
    Model model;
    if (const auto read = read_nodes(scene, parts, model); !read) return read.error();
    const auto nodes = nodes_by_name(model);
    for (unsigned i = 0; parts != ModelParts::clips && i < scene.mNumMeshes; ++i) {
        auto mesh = read_mesh(scene, *scene.mMeshes[i], nodes);
        if (!mesh) return mesh.error();
        model.meshes.push_back(*std::move(mesh));
    }
    std::vector<std::vector<std::string>> channel_names;
    for (unsigned i = 0; parts != ModelParts::meshes && i < scene.mNumAnimations; ++i) {
        auto clip = read_clip(*scene.mAnimations[i], channel_names.emplace_back());
        if (!clip) return clip.error();
        model.clips.push_back(*std::move(clip));
    }
    fold_fbx_pivots(model, channel_names);
    return model;
}

/// The scene belongs to the importer. It is null if the file cannot be parsed.
const aiScene* parse(Assimp::Importer& importer, const void* file, std::size_t size, const char* format) {
    // Assimp would make up a mesh for a file that holds only a skeleton.
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, true);
    const aiScene* scene = importer.ReadFileFromMemory(file, size, aiProcess_Triangulate, format);
    return scene != nullptr && scene->mRootNode != nullptr ? scene : nullptr;
}

/// The type of a number in the metadata differs between releases of Assimp.
double fbx_setting(const aiScene& scene, const std::string& key, double otherwise) {
    if (scene.mMetaData == nullptr) return otherwise;
    if (std::int32_t whole = 0; scene.mMetaData->Get(key, whole)) return whole;
    if (float single = 0; scene.mMetaData->Get(key, single)) return single;
    if (double real = 0; scene.mMetaData->Get(key, real)) return real;
    return otherwise;
}

/// One of the file's axes, as a unit vector; zero if the setting names none.
Vec3 fbx_axis(const aiScene& scene, const std::string& key, int otherwise) {
    const double axis = fbx_setting(scene, key, otherwise);
    const double sign = fbx_setting(scene, key + "Sign", 1) < 0 ? -1 : 1;
    return {axis == 0 ? sign : 0, axis == 1 ? sign : 0, axis == 2 ? sign : 0};
}

/// Assimp sets aside room for as many frames as a BVH file declares, and recurses as deeply as it nests.
Result<void> check_bvh(std::string_view text) {
    if (text.substr(0, 256).find("HIERARCHY") == std::string_view::npos)
        return Error{"this is not a motion file; a BVH file begins with HIERARCHY"};
    if (static_cast<std::size_t>(std::count(text.begin(), text.end(), '{')) > max_bvh_joints)
        return Error{fmt::format("the skeleton has over {} joints", max_bvh_joints)};
    const auto number_after = [&](std::string_view label) {
        const std::size_t at = text.find(label);
        if (at == std::string_view::npos) return -1.0;
        std::string digits(text.substr(at + label.size(), 40));
        std::replace(digits.begin(), digits.end(), ',', '.');
        return std::strtod(digits.c_str(), nullptr);
    };
    const std::string_view motion = text.substr(std::min(text.find("Frames:"), text.size()));
    const double frames = number_after("Frames:"), frame_s = number_after("Time:");
    if (!(frames >= 1 && frames <= static_cast<double>(std::count(motion.begin(), motion.end(), '\n'))))
        return Error{
            "\"Frames:\" is missing, or is not the number of frames that follow: is the file cut short?"};
    if (!(frame_s >= 1e-4 && frame_s <= 10))
        return Error{"the time of a frame should be from 0.0001 to 10 seconds"};
    return {};
}

}  // namespace

Result<Model> read_fbx(Bytes file, ModelParts parts) {
    Assimp::Importer importer;
    const aiScene* scene = parse(importer, file.data(), file.size(), "fbx");
    if (scene == nullptr) {
        const std::string_view why = importer.GetErrorString();
        if (why.find("unsupported") != std::string_view::npos)
            return Error{"this version of FBX cannot be read; export it as FBX 2011 or later"};
        return Error{fmt::format("is damaged, cut short or not a model: {}", why)};
    }
    // Newer releases of Assimp fold the unit and the axes into the root, which has no transform in the file.
    scene->mRootNode->mTransformation = aiMatrix4x4();
    Result<Model> model = model_of(*scene, parts);
    if (!model) return model;
    model->metres_per_unit = fbx_setting(*scene, "UnitScaleFactor", 1) / 100;
    if (!std::isnormal(model->metres_per_unit)) return damaged("its unit is zero or not finite");
    const Basis axes{fbx_axis(*scene, "CoordAxis", 0), fbx_axis(*scene, "UpAxis", 1),
                     fbx_axis(*scene, "FrontAxis", 2)};
    if (dot(cross(axes.x, axes.y), axes.z) != 0) model->upright = Affine{axes}.inverse().axes;
    return model;
}

Result<Model> read_bvh(std::string_view file) {
    const auto text = plain_text(file);
    if (!text) return text.error();
    if (const auto checked = check_bvh(*text); !checked) return checked.error();
    Assimp::Importer importer;
    const aiScene* scene = parse(importer, text->data(), text->size(), "bvh");
    if (scene == nullptr) {
        // Assimp begins with the name that it gives to a file in memory, and then the line.
        const std::string why = importer.GetErrorString();
        const std::size_t name_end = why.find(".bvh:");
        return Error{name_end == std::string::npos ? "is not a motion file: " + why
                                                   : why.substr(name_end + 5)};
    }
    Result<Model> model = model_of(*scene, ModelParts::clips);
    for (std::size_t i = 0; model && i < model->clips.size(); ++i) {
        model->clips[i].name.clear();
    }
    return model;
}

}  // namespace hantei
