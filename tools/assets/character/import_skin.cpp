#include <fmt/core.h>

#include <algorithm>

#include "tools/assets/character/bone_names.hpp"
#include "tools/assets/character/import_steps.hpp"

namespace hantei {
namespace {

constexpr std::size_t max_triangles = 1'000'000;

class SkinReader {
public:
    SkinReader(const Model& model, const CharacterOptions& options, Character& character)
        : model_(model),
          options_(options),
          character_(character),
          is_bone_(model.nodes.size()),
          prop_of_(model.nodes.size()) {}

    Result<void> read() {
        find_bones();
        if (const auto found = find_props(); !found) return found;
        for (const MeshInstance& instance : model_.instances) {
            if (!is_wanted(instance)) {
                note_left_out(mesh_name(instance));
                continue;
            }
            add_mesh(instance);
            if (character_.triangles.size() > max_triangles || character_.joints.size() > max_triangles)
                return Error{
                    fmt::format("the limit is {} triangles; export a lower level of detail", max_triangles)};
        }
        if (!character_.triangles.empty()) return {};
        if (!character_.left_out.empty())
            return Error{"every mesh is left out; name those to keep with --keep"};
        return Error{character_.clips.empty()
                         ? "holds no mesh; export the character with its skin"
                         : "holds no mesh; give the character's model, and this file with --clip"};
    }

private:
    [[nodiscard]] const std::string& mesh_name(const MeshInstance& instance) const {
        return model_.nodes[instance.node].is_named ? character_.nodes[instance.node].name
                                                    : name_of(model_, instance);
    }

    /// A pattern may also give the made-up name of an unnamed node.
    [[nodiscard]] bool is_named_by(const MeshInstance& instance,
                                   std::span<const std::string> patterns) const {
        return matches_any(mesh_name(instance), patterns) ||
               matches_any(character_.nodes[instance.node].name, patterns);
    }

    void note_left_out(const std::string& name) {
        std::vector<std::string>& names = character_.left_out;
        if (std::find(names.begin(), names.end(), name) == names.end()) names.push_back(name);
    }

    /// A bone is a node that a skin names or a clip moves.
    void find_bones() {
        for (const ModelMesh& mesh : model_.meshes) {
            for (const SkinJoint& joint : mesh.joints) {
                is_bone_[joint.node] = has_skin_ = true;
            }
        }
        for (const AnimationClip& clip : character_.clips) {
            for (const Track& track : clip.tracks) {
                is_bone_[track.node] = true;
            }
        }
    }

    /// A prop is a bone whose skin is left out, with all below it: one that the user names, or one that is
    /// named as a weapon or a cape and has no part of the body below it.
    Result<void> find_props() {
        const std::vector<SkeletonNode>& nodes = character_.nodes;
        std::vector<std::string> names = node_names(character_), bone_patterns;
        for (const MeshInstance& instance : model_.instances) {
            if (mesh_name(instance) != nodes[instance.node].name) names.push_back(mesh_name(instance));
        }
        for (const auto* patterns : {&options_.leave_out, &options_.keep}) {
            if (const auto checked = check_patterns(*patterns, names, "mesh or bone"); !checked)
                return checked;
        }
        for (const std::string& pattern : options_.leave_out) {
            const auto is_meant = [&](const MeshInstance& mesh) { return is_named_by(mesh, {&pattern, 1}); };
            if (std::none_of(model_.instances.begin(), model_.instances.end(), is_meant))
                bone_patterns.push_back(pattern);
        }
        std::vector<bool> carries_body(nodes.size());
        for (std::size_t i = nodes.size(); i-- > 1;) {
            if (carries_body[i] || role_of_name(nodes[i]))
                carries_body[i] = carries_body[nodes[i].parent] = true;
        }
        for (std::uint32_t i = 1; i < nodes.size(); ++i) {
            const std::string& name = nodes[i].name;
            if (matches_any(name, options_.keep)) continue;
            const bool is_prop = is_bone_[i] && !carries_body[i] && names_a_prop_bone(name);
            prop_of_[i] = prop_of_[nodes[i].parent];
            if (!prop_of_[i] && (is_prop || matches_any(name, bone_patterns))) prop_of_[i] = i;
        }
        return {};
    }

    /// Whether it hangs from a hand without being named as a part of the body.
    [[nodiscard]] bool is_held(const MeshInstance& instance) const {
        if (role_in_name(mesh_name(instance))) return false;
        for (std::uint32_t node = instance.node; (node = character_.nodes[node].parent) != no_parent;) {
            if (const auto role = role_of_name(character_.nodes[node])) return role == BodyRole::hand;
        }
        return false;
    }

    [[nodiscard]] bool is_wanted(const MeshInstance& instance) const {
        if (is_named_by(instance, options_.keep)) return true;
        if (is_named_by(instance, options_.leave_out) || names_an_attachment(mesh_name(instance)))
            return false;
        const bool is_rigid = model_.meshes[instance.mesh].joints.empty();
        return model_.nodes[instance.node].is_visible && !(has_skin_ && is_rigid && is_held(instance));
    }

    /// A rigid part follows the bone that it hangs from, which every engine has, though it may drop the node.
    [[nodiscard]] SkinJoint rigid_joint(std::uint32_t node) const {
        Affine below;
        for (std::uint32_t at = node; at != no_parent; at = model_.nodes[at].parent) {
            if (is_bone_[at] || (!has_skin_ && model_.nodes[at].is_named)) return {at, below};
            below = model_.nodes[at].matrix.after(below);
        }
        return {node, {}};
    }

    void add_mesh(const MeshInstance& instance) {
        const ModelMesh& mesh = model_.meshes[instance.mesh];
        const auto first_joint = static_cast<std::uint32_t>(character_.joints.size());
        for (const SkinJoint& joint :
             mesh.joints.empty() ? std::vector{rigid_joint(instance.node)} : mesh.joints) {
            character_.joints.push_back({joint.node, joint.inverse_bind.after(instance.offset)});
        }
        const bool is_kept = is_named_by(instance, options_.keep);
        const auto prop_at = [&](std::uint32_t vertex) {
            return prop_of_[character_.joints[first_joint + mesh.vertices[vertex].joints[0]].node];
        };

        // Only the vertices of triangles are kept, so that a stray point cannot change the character's size.
        constexpr std::uint32_t unused = UINT32_MAX;
        std::vector<std::uint32_t> kept(mesh.vertices.size(), unused);
        for (std::array<std::uint32_t, 3> corners : mesh.triangles) {
            const auto* on_prop = std::find_if(corners.begin(), corners.end(), prop_at);
            if (!is_kept && on_prop != corners.end()) {
                note_left_out(character_.nodes[*prop_at(*on_prop)].name);
                continue;
            }
            for (std::uint32_t& corner : corners) {
                if (kept[corner] == unused) {
                    kept[corner] = static_cast<std::uint32_t>(character_.vertices.size());
                    SkinVertex& vertex = character_.vertices.emplace_back(mesh.vertices[corner]);
                    if (mesh.joints.empty()) vertex.normalise_weights();
                    for (std::uint32_t& joint : vertex.joints) {
                        joint += first_joint;
                    }
                }
                corner = kept[corner];
            }
            character_.triangles.push_back(corners);
        }
    }

    const Model& model_;
    const CharacterOptions& options_;
    Character& character_;
    bool has_skin_ = false;
    /// By node.
    std::vector<bool> is_bone_;
    /// By node: the topmost bone of the prop that it belongs to.
    std::vector<std::optional<std::uint32_t>> prop_of_;
};

}  // namespace

Result<void> add_meshes(const Model& model, const CharacterOptions& options, Character& character) {
    return SkinReader(model, options, character).read();
}

}  // namespace hantei
