#include <assimp/scene.h>

#include <algorithm>
#include <set>

#include "base/core/utf8.hpp"
#include "base/text/suggest.hpp"
#include "shared/game/check.hpp"
#include "tools/assets/character/import_steps.hpp"

namespace hantei {
namespace {

constexpr std::size_t max_nodes = 4096;
constexpr double max_clip_s = 3600;
/// What Assimp takes for a file that does not say.
constexpr double default_ticks_per_s = 25;

std::optional<Vec3> value_of(const aiVector3D& v) {
    const Vec3 value{v.x, v.y, v.z};
    if (!is_finite(value)) return std::nullopt;
    return value;
}

std::optional<Quat> value_of(const aiQuaternion& q) {
    const double size = std::hypot(length(Vec3(q.x, q.y, q.z)), double{q.w});
    if (!std::isnormal(size)) return std::nullopt;
    return Quat{q.x / size, q.y / size, q.z / size, q.w / size};
}

std::optional<LocalTransform> local_of(const aiNode& node) {
    aiVector3D scale, position;
    aiQuaternion rotation;
    node.mTransformation.Decompose(scale, rotation, position);
    const auto place = value_of(position), size = value_of(scale);
    if (!place || !size) return std::nullopt;
    return LocalTransform{*place, value_of(rotation).value_or(Quat{}), *size};
}

/// A name that a game file accepts, and that is not yet `used`.
std::string fresh_name(const aiString& given, const char* kind, std::size_t index,
                       std::set<std::string>& used) {
    constexpr std::size_t suffix_bytes = 8;
    std::string name = one_line(given.C_Str()).substr(0, max_name_bytes);
    name.resize(valid_utf8_bytes(name));
    if (name.empty()) name = kind + ('_' + std::to_string(index));
    std::string stem = name.substr(0, max_name_bytes - suffix_bytes);
    stem.resize(valid_utf8_bytes(stem));
    for (int copy = 2; !used.insert(name).second; ++copy) {
        name = stem + '_' + std::to_string(copy);
    }
    return name;
}

/// False if a key is not finite.
template <typename Key, typename Value>
bool read_keys(std::span<const Key> keys, double ticks_per_s, std::vector<Keyframe<Value>>& out,
               double& length_s) {
    for (const Key& key : keys) {
        const auto value = value_of(key.mValue);
        const double time_s = key.mTime / ticks_per_s;
        if (!value || !std::isfinite(time_s)) return false;
        if (!out.empty() && time_s <= out.back().time_s) continue;
        out.push_back({time_s, *value});
        length_s = std::max(length_s, time_s);
    }
    return true;
}

ImportFault read_tracks(const aiAnimation& animation, const SourceNodes& sources, std::size_t node_count,
                        CharacterClip& clip) {
    const double rate = animation.mTicksPerSecond > 0 ? animation.mTicksPerSecond : default_ticks_per_s;
    std::vector<bool> taken(node_count);
    for (const aiNodeAnim* channel : std::span(animation.mChannels, animation.mNumChannels)) {
        const auto node = sources.find(channel->mNodeName.C_Str(), taken);
        if (!node) continue;
        taken[*node] = true;
        Track& track = clip.tracks.emplace_back();
        track.node = *node;
        const auto read = [&](const auto* keys, unsigned count, auto& out) {
            return read_keys(std::span(keys, count), rate, out, clip.length_s);
        };
        if (!read(channel->mPositionKeys, channel->mNumPositionKeys, track.positions) ||
            !read(channel->mRotationKeys, channel->mNumRotationKeys, track.rotations) ||
            !read(channel->mScalingKeys, channel->mNumScalingKeys, track.scales)) {
            return "is damaged: the clip " + in_quotes(clip.name) + " has a key that is not finite";
        }
    }
    if (clip.length_s > max_clip_s)
        return "the clip " + in_quotes(clip.name) + " is longer than the limit, an hour";
    return std::nullopt;
}

}  // namespace

std::optional<std::uint32_t> SourceNodes::find(std::string_view name, const std::vector<bool>& taken) const {
    std::optional<std::uint32_t> with_mesh;
    for (std::uint32_t i = 0; i < nodes_.size(); ++i) {
        if (taken[i] || name != std::string_view(nodes_[i]->mName.data, nodes_[i]->mName.length)) continue;
        if (nodes_[i]->mNumMeshes == 0) return i;
        if (!with_mesh) with_mesh = i;
    }
    return with_mesh;
}

Result<SourceNodes> read_nodes(const aiScene& scene, Character& character) {
    std::vector<const aiNode*> sources;
    std::vector<std::pair<const aiNode*, std::uint32_t>> pending{{scene.mRootNode, no_parent}};
    while (!pending.empty()) {
        const auto [node, parent] = pending.back();
        pending.pop_back();
        if (sources.size() == max_nodes) {
            return Error{"the limit is " + std::to_string(max_nodes) + " nodes; export the character alone"};
        }
        const auto rest = local_of(*node);
        if (!rest) return Error{"is damaged: the node " + in_quotes(node->mName.C_Str()) + " is not finite"};
        for (unsigned i = node->mNumChildren; i > 0; --i) {
            pending.emplace_back(node->mChildren[i - 1], static_cast<std::uint32_t>(sources.size()));
        }
        character.nodes.push_back({{}, parent, *rest});
        sources.push_back(node);
    }
    // Where a bone and a mesh share a name, the bone keeps it: that is the name that the game looks up.
    std::set<std::string> used;
    for (const bool holds_mesh : {false, true}) {
        for (std::size_t i = 0; i < sources.size(); ++i) {
            if ((sources[i]->mNumMeshes > 0) != holds_mesh) continue;
            character.nodes[i].name = fresh_name(sources[i]->mName, "node", i, used);
        }
    }
    return SourceNodes(std::move(sources));
}

ImportFault read_clips(const aiScene& scene, const SourceNodes& sources, Character& character) {
    std::set<std::string> used;
    for (unsigned i = 0; i < scene.mNumAnimations; ++i) {
        CharacterClip clip{fresh_name(scene.mAnimations[i]->mName, "clip", i, used)};
        if (auto fault = read_tracks(*scene.mAnimations[i], sources, character.nodes.size(), clip))
            return fault;
        if (!clip.tracks.empty()) character.clips.push_back(std::move(clip));
    }
    return std::nullopt;
}

}  // namespace hantei
