#include "tools/assets/model.hpp"

#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <assimp/Importer.hpp>

#include <algorithm>

#include "base/os/files.hpp"
#include "tools/assets/obj_text.hpp"

namespace hantei {
namespace {

/// The faults that Assimp would report in words that do not name the cause.
std::optional<std::string> find_fault(Bytes file, const std::string& extension) {
    if (file.empty()) return "the file is empty";
    if (as_text(file).starts_with("version https://git-lfs")) {
        return "this is a Git LFS pointer, not the model; run `git lfs pull`";
    }
    if (extension != ".glb") return std::nullopt;
    constexpr std::size_t size_at = 8;
    if (!as_text(file).starts_with("glTF")) return "this is not a GLB file";
    if (file.size() < size_at + 4 || file.size() < load_little_endian<std::uint32_t>(&file[size_at])) {
        return "the file is cut short; copy or export it again";
    }
    return std::nullopt;
}

/// The type of a number in the metadata differs between releases of Assimp.
double fbx_setting(const aiScene& scene, const char* key, double otherwise) {
    if (scene.mMetaData == nullptr) return otherwise;
    if (std::int32_t whole = 0; scene.mMetaData->Get(key, whole)) return whole;
    if (float single = 0; scene.mMetaData->Get(key, single)) return single;
    if (double real = 0; scene.mMetaData->Get(key, real)) return real;
    return otherwise;
}

/// One of the file's axes, as a unit vector; zero if the setting names none.
Vec3 fbx_axis(const aiScene& scene, const std::string& key, int otherwise) {
    const double axis = fbx_setting(scene, key.c_str(), otherwise);
    const double sign = fbx_setting(scene, (key + "Sign").c_str(), 1) < 0 ? -1 : 1;
    return {axis == 0 ? sign : 0, axis == 1 ? sign : 0, axis == 2 ? sign : 0};
}

void read_fbx_settings(const aiScene& scene, Model& model) {
    // Newer releases of Assimp fold these settings into the root, which has no transform in the file.
    scene.mRootNode->mTransformation = aiMatrix4x4();
    model.metres_per_unit = fbx_setting(scene, "UnitScaleFactor", 1) / 100;
    const Basis axes{fbx_axis(scene, "CoordAxis", 0), fbx_axis(scene, "UpAxis", 1),
                     fbx_axis(scene, "FrontAxis", 2)};
    if (dot(cross(axes.x, axes.y), axes.z) == 0) return;
    model.upright = {axes.to_local({1, 0, 0}), axes.to_local({0, 1, 0}), axes.to_local({0, 0, 1})};
}

}  // namespace

Result<Model> load_model(const std::string& path) {
    const std::string extension = extension_of(path);
    if (extension == ".bvh")
        return Error{path + ": a BVH file holds motion and no mesh; give a .gltf, .glb or .fbx model"};
    if (extension != ".obj" && extension != ".gltf" && extension != ".glb" && extension != ".fbx") {
        return Error{path + ": a model must be an .obj, .gltf, .glb or .fbx file"};
    }
    const auto file = read_file(path);
    if (!file) return file.error();
    if (const auto fault = find_fault(*file, extension)) return Error{path + ": " + *fault};

    const auto importer = std::make_shared<Assimp::Importer>();
    // Assimp would make up a mesh for a file that holds only a skeleton, whatever its extension.
    importer->SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    const aiScene* scene = nullptr;
    if (extension == ".obj") {
        const auto text = obj_geometry(as_text(*file), path);
        if (!text) return text.error();
        scene = importer->ReadFileFromMemory(text->data(), text->size(), aiProcess_Triangulate, "obj");
    } else {
        scene = importer->ReadFile(path, aiProcess_Triangulate);
    }
    if (scene == nullptr || scene->mRootNode == nullptr) {
        return Error{path + ": is damaged, cut short or not a model: " + importer->GetErrorString()};
    }
    // The importer owns the scene.
    Model model{{importer, scene}};
    if (extension == ".fbx") read_fbx_settings(*scene, model);
    return model;
}

Affine upright_in_metres(const Model& model, std::optional<double> metres_per_unit,
                         std::optional<UpAxis> up) {
    const Basis z_up{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}};
    const Basis upright = !up ? model.upright : *up == UpAxis::z ? z_up : Basis{};
    const double scale = metres_per_unit.value_or(model.metres_per_unit);
    return {{upright.x * scale, upright.y * scale, upright.z * scale}};
}

}  // namespace hantei
