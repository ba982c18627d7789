#include "tools/assets/import_mesh.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "shared/world/level_shapes.hpp"
#include "tools/assets/level_nodes.hpp"
#include "tools/assets/name_patterns.hpp"
#include "tools/assets/welder.hpp"

namespace hantei {
namespace {

/// Triangles without area do not count toward a level's limit, but reading them takes time too.
constexpr std::size_t max_triangles_read = 8 * max_level_triangles;

bool is_in_level(const Vec3& point) {
    const auto fits = [](double coordinate) { return std::abs(coordinate) <= max_level_coordinate_m; };
    return fits(point.x) && fits(point.y) && fits(point.z);
}

class MeshBuilder {
public:
    MeshBuilder(const Model& model, const Affine& placement) : model_(model) {
        for (const ModelNode& node : model.nodes) {
            nodes_.push_back((node.parent == no_parent ? placement : nodes_[node.parent]).after(node.matrix));
        }
        for (const ModelMesh& part : model.meshes) {
            const auto slot = static_cast<std::uint32_t>(slots_.size());
            if (slots_.emplace(part.material, slot).second) mesh_.materials.push_back(part.material);
        }
    }

    /// A skinned mesh stands as its joints are at rest.
    Result<void> add(const MeshInstance& instance) {
        const ModelMesh& part = model_.meshes[instance.mesh];
        std::vector<Affine> joints;
        joints.reserve(part.joints.size());
        for (const SkinJoint& joint : part.joints) {
            joints.push_back(nodes_[joint.node].after(joint.inverse_bind).after(instance.offset));
        }
        const Affine transform = joints.empty() ? nodes_[instance.node].after(instance.offset) : joints[0];
        const std::uint32_t material = slots_.at(part.material);
        for (std::array<std::uint32_t, 3> corners : part.triangles) {
            for (std::uint32_t& corner : corners) {
                const SkinVertex& vertex = part.vertices[corner];
                const Vec3 point = joints.empty() ? transform.apply(vertex.position) : vertex.skinned(joints);
                if (!is_in_level(point))
                    return Error{"a vertex is not finite or lies beyond 100 km; check `scale`"};
                corner = welder_.vertex_at(point);
            }
            if (transform.mirrors()) std::swap(corners[1], corners[2]);
            if (has_area(corners)) mesh_.triangles.push_back({corners, material});
            if (mesh_.triangles.size() > max_level_triangles || ++triangles_read_ > max_triangles_read) {
                return Error{
                    fmt::format("the limit is {} triangles in a level; export a simpler collision "
                                "mesh, or choose nodes with `only` or `leave_out`",
                                max_level_triangles)};
            }
        }
        return {};
    }

    void leave_out(const MeshInstance& instance, Omission why) {
        std::vector<std::string>& names = mesh_.left_out[why];
        const std::string& name = name_of(model_, instance);
        if (names.empty() || names.back() != name) names.push_back(name);
    }

    Result<Mesh> finish() && {
        mesh_.vertices = welder_.vertices();
        if (!mesh_.triangles.empty()) return std::move(mesh_);
        if (mesh_.left_out.empty())
            return Error{"has no triangle larger than 0.1 mm; check the export and `scale`"};
        return Error{fmt::format("every mesh is left out ({}); name the solid ones in `keep`",
                                 explain(mesh_.left_out.begin()->first))};
    }

private:
    [[nodiscard]] bool has_area(const std::array<std::uint32_t, 3>& corners) const {
        const Vec3 a = welder_.point(corners[0]);
        return length_squared(cross(welder_.point(corners[1]) - a, welder_.point(corners[2]) - a)) > 0;
    }

    const Model& model_;
    /// Each node in the level's space.
    std::vector<Affine> nodes_;
    /// By name, the index of each material.
    std::map<std::string, std::uint32_t> slots_;
    std::size_t triangles_read_ = 0;
    Welder welder_;
    Mesh mesh_;
};

}  // namespace

Result<Mesh> level_mesh(const Model& model, const MeshPlacement& placement) {
    const auto omissions = choose_level_nodes(model, placement.nodes);
    if (!omissions) return omissions.error();
    MeshBuilder builder(model, Affine{placement.rotation, placement.position}.after(
                                   upright_in_metres(model, placement.scale, placement.up)));
    for (std::size_t i = 0; i < model.instances.size(); ++i) {
        if (const auto why = (*omissions)[i]) {
            builder.leave_out(model.instances[i], *why);
        } else if (const auto added = builder.add(model.instances[i]); !added) {
            return added.error();
        }
    }
    return std::move(builder).finish();
}

Result<Mesh> import_mesh(const std::string& path, const MeshPlacement& placement) {
    const auto model = load_model(path, ModelParts::meshes);
    if (!model) return model.error();
    Result<Mesh> mesh = level_mesh(*model, placement);
    if (!mesh) return Error{path + ": " + mesh.error().message};
    return mesh;
}

MeshImporter noting_importer(std::vector<std::string>& notes) {
    return [&notes](const std::string& path, const MeshPlacement& placement) {
        Result<Mesh> mesh = import_mesh(path, placement);
        if (!mesh) return mesh;
        for (const auto& [why, names] : mesh->left_out) {
            notes.push_back(fmt::format("Left out of {} ({}): {}", path, explain(why), short_list(names)));
        }
        return mesh;
    };
}

}  // namespace hantei
