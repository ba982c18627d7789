#include <assimp/scene.h>

#include <algorithm>
#include <numeric>

#include "base/text/suggest.hpp"
#include "tools/assets/character/bone_names.hpp"
#include "tools/assets/character/import_steps.hpp"
#include "tools/assets/model.hpp"

namespace hantei {
namespace {

constexpr std::size_t max_triangles = 1'000'000;

/// Keeps the four heaviest, as engines do.
void add_weight(SkinVertex& vertex, std::uint32_t joint, double weight) {
    for (std::size_t i = 0; i < vertex.weights.size(); ++i) {
        if (!(weight > vertex.weights[i])) continue;
        std::swap(weight, vertex.weights[i]);
        std::swap(joint, vertex.joints[i]);
    }
}

bool matches_any(const std::string& name, const std::vector<std::string>& patterns) {
    return std::any_of(patterns.begin(), patterns.end(),
                       [&](const std::string& pattern) { return name_matches(name, pattern); });
}

class SkinReader {
public:
    SkinReader(const aiScene& scene, const SourceNodes& sources, const CharacterOptions& options,
               Character& character)
        : scene_(scene),
          sources_(sources),
          options_(options),
          character_(character),
          is_bone_(character.nodes.size()) {}

    ImportFault read() {
        if (auto fault = find_bones()) return fault;
        std::vector<std::string> names;
        for (std::uint32_t node = 0; node < character_.nodes.size(); ++node) {
            if (sources_[node].mNumMeshes == 0) continue;
            names.push_back(character_.nodes[node].name);
            if (auto fault = read_node(node)) return fault;
        }
        if (auto fault = check_patterns(names)) return fault;
        if (!character_.triangles.empty()) return std::nullopt;
        return character_.left_out.empty() ? "holds no mesh; export the character with its skin"
                                           : "every mesh is left out; name those to keep with --keep";
    }

private:
    /// A bone is a node that a skin names or a clip moves.
    ImportFault find_bones() {
        for (const aiMesh* mesh : std::span(scene_.mMeshes, scene_.mNumMeshes)) {
            std::vector<bool> taken(is_bone_.size());
            std::vector<std::uint32_t>& nodes = nodes_of_bones_.emplace_back();
            for (const aiBone* bone : std::span(mesh->mBones, mesh->mNumBones)) {
                const auto node = sources_.find(bone->mName.C_Str(), taken);
                if (!node)
                    return "is damaged: the bone " + in_quotes(bone->mName.C_Str()) + " is not in the scene";
                taken[*node] = is_bone_[*node] = has_skin_ = true;
                nodes.push_back(*node);
            }
        }
        for (const CharacterClip& clip : character_.clips) {
            for (const Track& track : clip.tracks) {
                is_bone_[track.node] = true;
            }
        }
        return std::nullopt;
    }

    [[nodiscard]] ImportFault check_patterns(const std::vector<std::string>& names) const {
        for (const auto* patterns : {&options_.leave_out, &options_.keep}) {
            for (const std::string& pattern : *patterns) {
                const auto matches = [&](const std::string& name) { return name_matches(name, pattern); };
                if (std::any_of(names.begin(), names.end(), matches)) continue;
                return "no mesh is named " + in_quotes(pattern) + "; " + suggest(pattern, names);
            }
        }
        return std::nullopt;
    }

    /// Whether it hangs from a hand without being named as a part of the body.
    [[nodiscard]] bool is_held(std::uint32_t node) const {
        if (role_in_name(character_.nodes[node].name)) return false;
        while ((node = character_.nodes[node].parent) != no_parent) {
            if (const auto role = role_in_name(character_.nodes[node].name)) return role == BodyRole::hand;
        }
        return false;
    }

    [[nodiscard]] bool is_wanted(std::uint32_t node, const aiMesh& mesh) const {
        const std::string& name = character_.nodes[node].name;
        if (matches_any(name, options_.keep)) return true;
        if (matches_any(name, options_.leave_out) || names_an_attachment(name)) return false;
        return !(has_skin_ && !mesh.HasBones() && is_held(node));
    }

    ImportFault read_node(std::uint32_t node) {
        bool is_left_out = false;
        for (const unsigned index : std::span(sources_[node].mMeshes, sources_[node].mNumMeshes)) {
            if (index >= scene_.mNumMeshes) return "is damaged: a node's mesh is missing";
            if (!is_wanted(node, *scene_.mMeshes[index])) {
                is_left_out = true;
            } else if (auto fault = read_mesh(index, node)) {
                return fault;
            }
        }
        if (is_left_out) character_.left_out.push_back(character_.nodes[node].name);
        return std::nullopt;
    }

    /// A rigid part follows the bone that it hangs from, which every engine has, though it may drop the node.
    [[nodiscard]] SkinJoint rigid_joint(std::uint32_t node) const {
        Affine below;
        for (std::uint32_t at = node; has_skin_ && at != no_parent; at = character_.nodes[at].parent) {
            if (is_bone_[at]) return {at, below};
            below = affine_of(sources_[at].mTransformation).after(below);
        }
        return {node, {}};
    }

    std::uint32_t add_joint(const SkinJoint& joint) {
        character_.joints.push_back(joint);
        return static_cast<std::uint32_t>(character_.joints.size() - 1);
    }

    /// The joints alone place a skinned vertex: the transform of the node that holds the mesh plays no part.
    ImportFault read_weights(unsigned mesh_index, std::uint32_t node, std::vector<SkinVertex>& vertices) {
        const aiMesh& mesh = *scene_.mMeshes[mesh_index];
        const auto first_joint = static_cast<std::uint32_t>(character_.joints.size());
        for (unsigned i = 0; i < mesh.mNumBones; ++i) {
            const aiBone& bone = *mesh.mBones[i];
            const std::uint32_t joint =
                add_joint({nodes_of_bones_[mesh_index][i], affine_of(bone.mOffsetMatrix)});
            for (const aiVertexWeight& weight : std::span(bone.mWeights, bone.mNumWeights)) {
                if (weight.mVertexId >= vertices.size()) return "is damaged: a weight's vertex is missing";
                add_weight(vertices[weight.mVertexId], joint, weight.mWeight);
            }
        }
        if (!mesh.HasBones()) add_joint(rigid_joint(node));
        for (SkinVertex& vertex : vertices) {
            if (vertex.weights[0] == 0) add_weight(vertex, first_joint, 1);
            const double sum = std::accumulate(vertex.weights.begin(), vertex.weights.end(), 0.0);
            for (double& weight : vertex.weights) {
                weight /= sum;
            }
        }
        return std::nullopt;
    }

    ImportFault read_mesh(unsigned index, std::uint32_t node) {
        const aiMesh& mesh = *scene_.mMeshes[index];
        if (mesh.mVertices == nullptr) return std::nullopt;
        std::vector<SkinVertex> vertices;
        for (const aiVector3D& vertex : std::span(mesh.mVertices, mesh.mNumVertices)) {
            vertices.push_back({{vertex.x, vertex.y, vertex.z}});
        }
        if (auto fault = read_weights(index, node, vertices)) return fault;

        // Only the vertices of triangles are kept, so that a stray point cannot change the character's size.
        constexpr std::uint32_t unused = UINT32_MAX;
        std::vector<std::uint32_t> kept(vertices.size(), unused);
        for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
            if (face.mNumIndices != 3) continue;
            auto& corners = character_.triangles.emplace_back();
            for (std::size_t i = 0; i < 3; ++i) {
                const unsigned vertex = face.mIndices[i];
                if (vertex >= vertices.size()) return "is damaged: a face's vertex is missing";
                if (kept[vertex] == unused) {
                    kept[vertex] = static_cast<std::uint32_t>(character_.vertices.size());
                    character_.vertices.push_back(vertices[vertex]);
                }
                corners[i] = kept[vertex];
            }
        }
        if (character_.triangles.size() <= max_triangles) return std::nullopt;
        return "the limit is " + std::to_string(max_triangles) + " triangles; export a lower level of detail";
    }

    const aiScene& scene_;
    const SourceNodes& sources_;
    const CharacterOptions& options_;
    Character& character_;
    std::vector<bool> is_bone_;
    bool has_skin_ = false;
    /// By Assimp's mesh, then by its bone.
    std::vector<std::vector<std::uint32_t>> nodes_of_bones_;
};

}  // namespace

ImportFault read_meshes(const aiScene& scene, const SourceNodes& sources, const CharacterOptions& options,
                        Character& character) {
    return SkinReader(scene, sources, options, character).read();
}

}  // namespace hantei
