#include "tools/assets/model/model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/os/files.hpp"
#include "tools/assets/model/readers.hpp"

namespace hantei {
namespace {

Result<Model> read_contents(Bytes file, const std::string& path, ModelParts parts) {
    if (file.empty()) return Error{"the file is empty"};
    if (as_text(file).starts_with("version https://git-lfs"))
        return Error{"this is a Git LFS pointer, not the model; run `git lfs pull`"};
    const std::string extension = extension_of(path);
    if (extension == ".obj") return read_obj(as_text(file));
    if (extension == ".bvh") return read_bvh(as_text(file));
    if (extension == ".fbx") return read_fbx(file, parts);
    const std::string folder = path.substr(0, path.rfind('/') + 1);
    return read_gltf(file, parts, [&](const std::string& name) {
        return read_file(name.starts_with('/') ? name : folder + name);
    });
}

}  // namespace

void SkinVertex::add_weight(std::uint32_t joint, double weight) {
    for (std::size_t i = 0; i < weights.size(); ++i) {
        if (!(weight > weights[i])) continue;
        std::swap(weight, weights[i]);
        std::swap(joint, joints[i]);
    }
}

void SkinVertex::normalise_weights() {
    if (weights[0] == 0) add_weight(0, 1);
    const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (double& weight : weights) {
        weight /= sum;
    }
}

Vec3 SkinVertex::skinned(std::span<const Affine> matrices) const {
    Vec3 point{0};
    for (std::size_t k = 0; k < joints.size() && weights[k] > 0; ++k) {
        point += matrices[joints[k]].apply(position) * weights[k];
    }
    return point;
}

bool may_hold_clips(const std::string& path) {
    constexpr std::array<std::string_view, 6> extensions{".gltf", ".glb", ".vrm", ".vrma", ".fbx", ".bvh"};
    return std::find(extensions.begin(), extensions.end(), extension_of(path)) != extensions.end();
}

Result<Model> load_model(const std::string& path, ModelParts parts) {
    if (parts == ModelParts::clips) {
        if (!may_hold_clips(path)) return Error{path + ": clips must be in a .gltf, .glb, .fbx or .bvh file"};
    } else if (extension_of(path) == ".bvh") {
        return Error{path +
                     ": a BVH file holds motion and no mesh; give a .gltf, .glb or .fbx model, and this file "
                     "with --clip"};
    } else if (!may_hold_clips(path) && extension_of(path) != ".obj") {
        return Error{path + ": a model must be an .obj, .gltf, .glb or .fbx file, or a .vrm"};
    }
    const auto file = read_file(path);
    if (!file) return file.error();
    Result<Model> model = read_contents(*file, path, parts);
    if (model) return model;
    const std::string& message = model.error().message;
    const bool has_line = message[0] >= '1' && message[0] <= '9';
    return Error{fmt::format("{}:{}{}", path, has_line ? "" : " ", message)};
}

Affine upright_in_metres(const Model& model, std::optional<double> metres_per_unit,
                         std::optional<UpAxis> up) {
    const Basis z_up{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}};
    const Basis upright = !up ? model.upright : *up == UpAxis::z ? z_up : Basis{};
    const double scale = metres_per_unit.value_or(model.metres_per_unit);
    return {{upright.x * scale, upright.y * scale, upright.z * scale}};
}

const std::string& name_of(const Model& model, const MeshInstance& instance) {
    const ModelNode& node = model.nodes[instance.node];
    if (node.is_named) return node.name;
    if (const std::string& own = model.meshes[instance.mesh].name; !own.empty()) return own;
    return node.parent != no_parent && model.nodes[node.parent].is_named ? model.nodes[node.parent].name
                                                                         : node.name;
}

}  // namespace hantei
