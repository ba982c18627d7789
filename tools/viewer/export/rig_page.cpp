#include "tools/viewer/export/rig_page.hpp"

#include <algorithm>

#include "tools/assets/fit/boxes.hpp"

namespace hantei::viewer {
namespace {

constexpr std::size_t values_per_bone = 12, values_per_box = 12;
constexpr double bytes_per_value = 1.5;

/// A node that moves vertices. Its scale at rest, which may hold the file's unit, is moved out of its matrix
/// and into its vertices, so that both suit a table's fixed units.
struct Bone {
    std::uint32_t node;
    double rest_scale;
};

std::size_t index_of(std::uint32_t node, const NodePose& rest, std::vector<Bone>& bones) {
    const auto found =
        std::find_if(bones.begin(), bones.end(), [&](const Bone& of) { return of.node == node; });
    if (found != bones.end()) return static_cast<std::size_t>(found - bones.begin());
    const Basis& axes = rest[node].axes;
    const double scale = std::max({length(axes.x), length(axes.y), length(axes.z)});
    bones.push_back({node, scale > 0 ? scale : 1});
    return bones.size() - 1;
}

std::vector<Bone> add_mesh(RigPage& page, const Character& character, const NodePose& rest) {
    std::vector<Bone> bones;
    for (const SkinVertex& vertex : character.vertices) {
        for (std::size_t i = 0; i < vertex.weights.size() && vertex.weights[i] > 0; ++i) {
            const SkinJoint& joint = character.joints[vertex.joints[i]];
            const std::size_t bone = index_of(joint.node, rest, bones);
            page.weights.put(static_cast<double>(page.vertex_count));
            page.weights.put(static_cast<double>(bone));
            page.weights.put(vertex.weights[i], share_unit);
            page.weights.put(joint.inverse_bind.apply(vertex.position) * bones[bone].rest_scale);
        }
        ++page.vertex_count;
    }
    for (const auto& triangle : character.triangles) {
        for (const std::uint32_t corner : triangle) {
            page.triangles.put(corner);
        }
    }
    return bones;
}

void add_frame(PageClip& clip, const RiggedCharacter& rigged, const std::vector<Bone>& bones,
               const NodePose& pose) {
    for (const CapsuleEnds& ends : rigged.ends(pose)) {
        clip.ends.put(ends.a);
        clip.ends.put(ends.b);
    }
    for (const OrientedBox& box : posed_boxes(rigged, pose)) {
        clip.boxes.put(box);
    }
    for (const Bone& bone : bones) {
        const Affine& placed = pose[bone.node];
        for (const Vec3& axis : {placed.axes.x, placed.axes.y, placed.axes.z}) {
            clip.bones.put(axis / bone.rest_scale, share_unit);
        }
        clip.bones.put(placed.origin);
    }
}

}  // namespace

RigPage collect(const RiggedCharacter& rigged, std::size_t budget_bytes, double frames_per_second) {
    const Character& character = rigged.character();
    const NodePose rest = place_nodes(character, rest_pose(character));
    RigPage page{.rig = rigged.rig()};
    const std::vector<Bone> bones = add_mesh(page, character, rest);
    const Table no_ends(values_per_capsule * page.rig.capsules.size()),
        no_boxes(values_per_box * page.rig.boxes.size()), no_bones(values_per_bone * bones.size());
    page.clips.push_back({"rest pose", 0, no_ends, no_boxes, no_bones});
    add_frame(page.clips.back(), rigged, bones, rest);

    double total_s = 0;
    for (const AnimationClip& clip : character.clips) {
        total_s += clip.length_s;
    }
    const double frame_bytes =
        static_cast<double>(no_ends.columns() + no_boxes.columns() + no_bones.columns()) * bytes_per_value;
    const double affordable = static_cast<double>(budget_bytes) / frame_bytes;
    const double rate = total_s * frames_per_second > affordable ? affordable / total_s : frames_per_second;
    for (const AnimationClip& clip : character.clips) {
        page.clips.push_back({clip.name, clip.length_s, no_ends, no_boxes, no_bones});
        const auto steps = static_cast<std::size_t>(std::ceil(clip.length_s * rate));
        for (std::size_t step = 0; step <= steps; ++step) {
            const double share = step == 0 ? 0 : static_cast<double>(step) / static_cast<double>(steps);
            const NodePose pose = place_nodes(character, sample(character, clip, clip.length_s * share));
            add_frame(page.clips.back(), rigged, bones, pose);
        }
    }
    return page;
}

}  // namespace hantei::viewer
