#include "client-sim/motion/recording.hpp"
#include <fmt/core.h>

#include <assimp/config.h>
#include <assimp/scene.h>
#include <assimp/Importer.hpp>

#include <algorithm>
#include <cstdlib>

#include "base/os/files.hpp"

namespace hantei::sim {
namespace {

constexpr std::size_t max_joints = 1024;
/// Ten minutes at 120 Hz. The rest of a longer take is not played.
constexpr std::size_t max_frames = 72'000;

/// Assimp sets aside room for as many frames as a BVH file declares, and recurses as deeply as it nests.
Result<void> check_bvh(std::string_view text) {
    if (static_cast<std::size_t>(std::count(text.begin(), text.end(), '{')) > max_joints) {
        return Error{fmt::format("the skeleton has over {} joints", max_joints)};
    }
    constexpr std::string_view label = "Frames:";
    const std::size_t at = text.find(label);
    if (at == std::string_view::npos) return Error{"there is no \"Frames:\" line: is the file cut short?"};
    const double frames = std::strtod(std::string(text.substr(at + label.size(), 40)).c_str(), nullptr);
    const auto lines = std::count_if(text.begin() + static_cast<std::ptrdiff_t>(at), text.end(),
                                     [](char c) { return c == '\n' || c == '\r'; });
    if (frames >= 1 && frames <= static_cast<double>(lines)) return {};
    return Error{"\"Frames:\" is not the number of frames that follow: is the file cut short?"};
}

template <typename Key, typename Mix>
auto value_at(const Key* keys, unsigned count, double time, Mix mix) {
    const Key* after =
        std::upper_bound(keys, keys + count, time, [](double at, const Key& key) { return at < key.mTime; });
    if (after == keys) return keys[0].mValue;
    const Key* before = after - 1;
    if (after == keys + count) return before->mValue;
    const double share = (time - before->mTime) / (after->mTime - before->mTime);
    return mix(before->mValue, after->mValue, static_cast<ai_real>(share));
}

/// A node, and the keys that move it, if any do.
struct Track {
    const aiNode* node;
    const aiNodeAnim* keys;

    [[nodiscard]] aiMatrix4x4 at(double time) const {
        if (keys == nullptr) return node->mTransformation;
        aiVector3D scale, position;
        aiQuaternion rotation;
        node->mTransformation.Decompose(scale, rotation, position);
        const auto lerp = [](aiVector3D a, aiVector3D b, ai_real share) { return a + (b - a) * share; };
        const auto slerp = [](aiQuaternion a, aiQuaternion b, ai_real share) {
            aiQuaternion between;
            aiQuaternion::Interpolate(between, a, b, share);
            return between.Normalize();
        };
        if (keys->mNumPositionKeys > 0)
            position = value_at(keys->mPositionKeys, keys->mNumPositionKeys, time, lerp);
        if (keys->mNumRotationKeys > 0)
            rotation = value_at(keys->mRotationKeys, keys->mNumRotationKeys, time, slerp);
        return {scale, rotation, position};
    }
};

const aiNodeAnim* keys_of(const aiNode& node, const aiAnimation& animation) {
    for (unsigned i = 0; i < animation.mNumChannels; ++i) {
        if (animation.mChannels[i]->mNodeName == node.mName) return animation.mChannels[i];
    }
    return nullptr;
}

std::vector<Track> list_joints(const aiNode& root, const aiAnimation& animation, Recording& recording) {
    std::vector<Track> tracks{{&root, keys_of(root, animation)}};
    recording.joints.push_back({root.mName.C_Str(), 0});
    for (std::size_t parent = 0; parent < tracks.size(); ++parent) {
        const aiNode& node = *tracks[parent].node;
        for (unsigned i = 0; i < node.mNumChildren; ++i) {
            tracks.push_back({node.mChildren[i], keys_of(*node.mChildren[i], animation)});
            recording.joints.push_back({node.mChildren[i]->mName.C_Str(), parent});
        }
    }
    return tracks;
}

std::vector<Vec3> positions_at(double time, const std::vector<Track>& tracks, const Recording& recording) {
    std::vector<aiMatrix4x4> world(tracks.size());
    std::vector<Vec3> positions(tracks.size());
    for (std::size_t i = 0; i < tracks.size(); ++i) {
        world[i] = world[recording.joints[i].parent] * tracks[i].at(time);
        positions[i] = {world[i].a4, world[i].b4, world[i].c4};
    }
    return positions;
}

}  // namespace

Result<Recording> import_recording(Bytes file, const std::string& extension) {
    if (file.empty()) return Error{"the file is empty"};
    const bool bvh = is_bvh(as_text(file));
    if (bvh) {
        if (const auto valid = check_bvh(as_text(file)); !valid) return valid.error();
    }
    Assimp::Importer importer;
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
    const aiScene* scene = importer.ReadFileFromMemory(
        file.data(), file.size(), 0, bvh ? "bvh" : extension.c_str() + extension.starts_with('.'));
    if (scene == nullptr) {
        if (!bvh) return Error{"this is not a motion file; a BVH file begins with HIERARCHY"};
        const std::string why = importer.GetErrorString();
        // Assimp begins with the name that it gives to a file in memory.
        const std::size_t name_end = why.find(".bvh:");
        return Error{name_end == std::string::npos ? why : "line " + why.substr(name_end + 5)};
    }
    if (!scene->HasAnimations() || scene->mRootNode == nullptr) return Error{"the file has no animation"};

    const aiAnimation& animation = *scene->mAnimations[0];
    Recording recording;
    const std::vector<Track> tracks = list_joints(*scene->mRootNode, animation, recording);
    std::size_t keys = 0;
    for (const Track& track : tracks) {
        if (track.keys != nullptr) keys = std::max<std::size_t>(keys, track.keys->mNumRotationKeys);
    }
    const double step = animation.mDuration / static_cast<double>(std::max<std::size_t>(keys, 2) - 1);
    recording.frame_s = step / animation.mTicksPerSecond;
    for (std::size_t frame = 0; frame < std::min(keys, max_frames); ++frame) {
        recording.frames.push_back(positions_at(step * static_cast<double>(frame), tracks, recording));
    }
    return recording;
}

}  // namespace hantei::sim
