#include "tools/assets/import_mesh.hpp"

#include <assimp/scene.h>

#include <algorithm>
#include <span>

#include "shared/world/level_shapes.hpp"
#include "tools/assets/model.hpp"
#include "tools/assets/welder.hpp"

namespace hantei {
namespace {

bool is_in_level(const Vec3& point) {
    const auto fits = [](double coordinate) { return std::abs(coordinate) <= max_level_coordinate_m; };
    return fits(point.x) && fits(point.y) && fits(point.z);
}

class MeshBuilder {
public:
    explicit MeshBuilder(const aiScene& scene) : scene_(scene) {}

    /// Returns what is wrong with the scene, if anything.
    std::optional<std::string> add_nodes(const Affine& placement) {
        std::vector<std::pair<const aiNode*, Affine>> pending{{scene_.mRootNode, placement}};
        while (!pending.empty()) {
            const auto [node, above] = pending.back();
            pending.pop_back();
            const Affine transform = above.after(affine_of(node->mTransformation));
            for (unsigned i = 0; i < node->mNumMeshes; ++i) {
                if (node->mMeshes[i] >= scene_.mNumMeshes) return "is damaged: a node's mesh is missing";
                if (auto fault = add_part(*scene_.mMeshes[node->mMeshes[i]], transform)) return fault;
            }
            for (unsigned i = node->mNumChildren; i > 0; --i) {
                pending.emplace_back(node->mChildren[i - 1], transform);
            }
        }
        if (mesh_.triangles.empty())
            return "has no triangle larger than 0.1 mm; check the export and `scale`";
        return std::nullopt;
    }

    Mesh finish() && {
        mesh_.vertices = welder_.vertices();
        return std::move(mesh_);
    }

private:
    std::optional<std::string> add_part(const aiMesh& part, const Affine& transform) {
        const std::uint32_t material = material_slot(part.mMaterialIndex);
        for (const aiFace& face : std::span(part.mFaces, part.mNumFaces)) {
            if (face.mNumIndices != 3) continue;
            std::array<std::uint32_t, 3> corners{};
            for (std::size_t i = 0; i < 3; ++i) {
                if (face.mIndices[i] >= part.mNumVertices) return "is damaged: a face's vertex is missing";
                const aiVector3D& vertex = part.mVertices[face.mIndices[i]];
                const Vec3 point = transform.apply({vertex.x, vertex.y, vertex.z});
                if (!is_in_level(point)) return "a vertex is not finite or lies beyond 100 km; check `scale`";
                corners[i] = welder_.vertex_at(point);
            }
            if (transform.mirrors()) std::swap(corners[1], corners[2]);
            if (has_area(corners)) mesh_.triangles.push_back({corners, material});
            if (mesh_.triangles.size() > max_level_triangles) {
                return "the limit is " + std::to_string(max_level_triangles) +
                       " triangles in a level; export a simpler collision mesh";
            }
        }
        return std::nullopt;
    }

    [[nodiscard]] bool has_area(const std::array<std::uint32_t, 3>& corners) const {
        const Vec3 a = welder_.point(corners[0]);
        return length_squared(cross(welder_.point(corners[1]) - a, welder_.point(corners[2]) - a)) > 0;
    }

    std::uint32_t material_slot(unsigned index) {
        aiString name;
        if (index < scene_.mNumMaterials) scene_.mMaterials[index]->Get(AI_MATKEY_NAME, name);
        std::vector<std::string>& names = mesh_.materials;
        const auto slot =
            static_cast<std::uint32_t>(std::find(names.begin(), names.end(), name.C_Str()) - names.begin());
        if (slot == names.size()) names.emplace_back(name.C_Str());
        return slot;
    }

    const aiScene& scene_;
    Welder welder_;
    Mesh mesh_;
};

}  // namespace

Result<Mesh> import_mesh(const std::string& path, const MeshPlacement& placement) {
    const auto model = load_model(path);
    if (!model) return model.error();
    MeshBuilder builder(*model->scene);
    const Affine into_level = Affine{placement.rotation, placement.position}.after(
        upright_in_metres(*model, placement.scale, placement.up));
    if (const auto fault = builder.add_nodes(into_level)) return Error{path + ": " + *fault};
    return std::move(builder).finish();
}

}  // namespace hantei
