#include "tools/assets/model/fbx_pivots.hpp"

#include <algorithm>
#include <map>

namespace hantei {
namespace {

constexpr std::string_view helper_tag = "_$AssimpFbx$_";

/// The factors of an FBX node's transform, outermost first, as Assimp names their helper nodes.
constexpr std::array<std::string_view, 11> factors{
    "Translation",  "RotationOffset", "RotationPivot",        "PreRotation",
    "Rotation",     "PostRotation",   "RotationPivotInverse", "ScalingOffset",
    "ScalingPivot", "Scaling",        "ScalingPivotInverse"};
constexpr std::size_t translation = 0, rotation = 4, post_rotation = 5, scaling = 9;

/// A name of Assimp's in its two parts. `helper` is empty for a node that the file has.
struct SplitName {
    std::string_view node, helper;

    explicit SplitName(std::string_view name) : node(name.substr(0, name.find(helper_tag))) {
        if (node.size() < name.size()) helper = name.substr(node.size() + helper_tag.size());
    }

    /// Index into `factors`, or their count if the helper is none of them.
    [[nodiscard]] std::size_t factor() const {
        return static_cast<std::size_t>(std::find(factors.begin(), factors.end(), helper) - factors.begin());
    }
};

/// One node of the file, at rest.
struct Chain {
    std::array<LocalTransform, factors.size()> rest;
    /// Moves the node's own meshes, and not its children.
    Affine geometric;
    bool has_helpers = false;
};

/// What one clip does to a chain.
struct ChainTracks {
    std::array<const Track*, factors.size()> of_factor{};
    /// A track on the node itself. It holds the whole transform, though the helpers hold a part of it again.
    const Track* whole = nullptr;
};

Affine product(const Chain& chain, const ChainTracks& tracks = {}, double time_s = 0) {
    Affine matrix;
    for (std::size_t i = 0; i < factors.size(); ++i) {
        const Track* track = tracks.of_factor[i];
        const Affine factor = affine_of(track != nullptr ? track->at(time_s, {}) : chain.rest[i]);
        // A post-rotation is applied inverted. Assimp inverts it at rest, and not in a track.
        matrix = matrix.after(i == post_rotation && track != nullptr ? factor.inverse() : factor);
    }
    return matrix;
}

Track folded_track(const Chain& chain, const ChainTracks& tracks) {
    if (tracks.whole != nullptr) {
        // Assimp has applied the post-rotation to these keys, where its inverse is due.
        const Affine inverse = affine_of(chain.rest[post_rotation]);
        Track track = *tracks.whole;
        for (Quat& key : track.rotations.values) {
            key = decompose(Affine{basis_of(key)}.after(inverse).after(inverse)).rotation;
        }
        return track;
    }
    AnimationClip parts;
    for (const Track* part : tracks.of_factor) {
        if (part == nullptr) continue;
        parts.tracks.push_back(*part);
        parts.length_s = std::max(parts.length_s, part->end_s());
    }
    Track track;
    for (const double time_s : frame_times(parts)) {
        track.add_key(time_s, decompose(product(chain, tracks, time_s)));
    }
    return track;
}

/// Removes the helpers from the model's nodes, and returns a chain for each node that is left.
std::vector<Chain> fold_nodes(Model& model) {
    std::vector<ModelNode> nodes;
    std::vector<Chain> chains;
    // For each old node, its new index, which for a helper is that of the nearest real node above it.
    std::vector<std::uint32_t> new_index;
    // The helpers of a node come just before it, because each has one child.
    Chain chain;
    for (ModelNode node : model.nodes) {
        if (node.parent != no_parent) node.parent = new_index[node.parent];
        const SplitName name(node.name);
        if (!name.helper.empty() && node.parent != no_parent) {
            new_index.push_back(node.parent);
            if (name.helper.starts_with("Geometric") && name.helper.ends_with("Inverse")) continue;
            chain.has_helpers = true;
            if (name.factor() < factors.size()) {
                chain.rest[name.factor()] = node.rest;
            } else {
                chain.geometric = chain.geometric.after(node.matrix);
            }
            continue;
        }
        if (chain.has_helpers) {
            node.matrix = product(chain);
            node.rest = decompose(node.matrix);
        } else {
            chain.rest[translation].position = node.rest.position;
            chain.rest[rotation].rotation = node.rest.rotation;
            chain.rest[scaling].scale = node.rest.scale;
        }
        new_index.push_back(static_cast<std::uint32_t>(nodes.size()));
        nodes.push_back(std::move(node));
        chains.push_back(std::exchange(chain, {}));
    }
    model.nodes = std::move(nodes);
    for (MeshInstance& instance : model.instances) {
        instance.node = new_index[instance.node];
        instance.offset = chains[instance.node].geometric;
    }
    for (ModelMesh& mesh : model.meshes) {
        for (SkinJoint& joint : mesh.joints) {
            joint.node = new_index[joint.node];
        }
    }
    return chains;
}

}  // namespace

void fold_fbx_pivots(Model& model, const std::vector<std::vector<std::string>>& channel_names) {
    const std::vector<Chain> chains = fold_nodes(model);
    const auto nodes = nodes_by_name(model);
    for (std::size_t i = 0; i < model.clips.size(); ++i) {
        AnimationClip& clip = model.clips[i];
        std::map<std::uint32_t, ChainTracks> moved;
        for (std::size_t k = 0; k < clip.tracks.size(); ++k) {
            const SplitName name(channel_names[i][k]);
            const auto node = nodes.find(name.node);
            if (node == nodes.end()) continue;
            if (name.helper.empty()) moved[node->second].whole = &clip.tracks[k];
            if (name.factor() < factors.size())
                moved[node->second].of_factor[name.factor()] = &clip.tracks[k];
        }
        std::vector<Track> tracks;
        for (const auto& [node, parts] : moved) {
            tracks.push_back(folded_track(chains[node], parts));
            tracks.back().node = node;
        }
        clip.tracks = std::move(tracks);
    }
}

std::map<std::string_view, std::uint32_t> nodes_by_name(const Model& model) {
    std::vector<bool> holds_mesh(model.nodes.size());
    for (const MeshInstance& instance : model.instances) {
        holds_mesh[instance.node] = true;
    }
    std::map<std::string_view, std::uint32_t> nodes;
    for (const bool with_mesh : {false, true}) {
        for (std::uint32_t i = 0; i < model.nodes.size(); ++i) {
            if (holds_mesh[i] == with_mesh) nodes.emplace(model.nodes[i].name, i);
        }
    }
    return nodes;
}

}  // namespace hantei
