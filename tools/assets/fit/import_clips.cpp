#include "tools/assets/fit/import_clips.hpp"

#include <algorithm>

#include "tools/assets/character/import.hpp"
#include "tools/assets/fit/boxes.hpp"
#include "tools/assets/fit/mismatch.hpp"

namespace hantei {
namespace {

class RiggedModel final : public AnimatedModel {
public:
    RiggedModel(RigFile file, Character character)
        : file_(std::move(file)),
          character_(std::move(character)),
          rest_(place_nodes(character_, rest_pose(character_))) {}

    [[nodiscard]] std::vector<std::string> clip_names() const override {
        std::vector<std::string> names;
        names.reserve(character_.clips.size());
        for (const AnimationClip& clip : character_.clips) {
            names.push_back(clip.name);
        }
        return names;
    }

    [[nodiscard]] std::vector<std::string> node_names() const override {
        return hantei::node_names(character_);
    }

    [[nodiscard]] double length_s(std::size_t clip) const override { return character_.clips[clip].length_s; }

    [[nodiscard]] std::vector<double> key_times_s(std::size_t clip) const override {
        return frame_times(character_.clips[clip]);
    }

    /// A bake asks for thousands of times, so this samples only the node and those above it.
    [[nodiscard]] Vec3 place(const NodePoint& point, std::size_t clip, double time_s) const override {
        const std::vector<Track>& tracks = character_.clips[clip].tracks;
        Affine posed;
        for (auto node = static_cast<std::uint32_t>(point.node); node != no_parent;
             node = character_.nodes[node].parent) {
            const LocalTransform& rest = character_.nodes[node].rest;
            const auto track = std::ranges::find(tracks, node, &Track::node);
            posed = affine_of(track == tracks.end() ? rest : track->at(time_s, rest)).after(posed);
        }
        return bone_transform(character_.placement.after(posed), rest_[point.node]).carry(point.offset_m);
    }

    /// The longest axis of the box that `hantei rig fit --box` would give the mesh. A point may stick out of
    /// that box, so the ends are those of the mesh itself.
    [[nodiscard]] std::optional<NodeSegment> mesh_axis(std::size_t node) const override {
        const std::string& name = character_.nodes[node].name;
        const auto meshes = read_box_meshes(file_.model, file_.options, {{name, name}});
        if (!meshes) return std::nullopt;
        const FittedBox fitted = fit_box(meshes->front(), character_);
        const auto bone = static_cast<std::size_t>(
            std::ranges::find(character_.nodes, fitted.bone, &SkeletonNode::name) - character_.nodes.begin());
        const auto& [centre, axes, half] = fitted.shape.box();
        const Vec3 reach = std::max({axes.x * half.x, axes.y * half.y, axes.z * half.z},
                                    [](const Vec3& a, const Vec3& b) { return length(a) < length(b); });
        // The second end is the tip, which is the farther from the bone.
        const Vec3 outward = normalised(dot(reach, centre) < 0 ? -reach : reach);
        const BoneTransform frame = bone_transform(rest_[bone], rest_[bone]);
        const Character& mesh = meshes->front().mesh;
        const std::vector<Vec3> points = skin(mesh, rest_);
        double least_m = 0, most_m = 0;
        for (const auto& triangle : mesh.triangles) {
            for (const std::uint32_t corner : triangle) {
                const double along_m =
                    dot(basis_of(frame.rotation).to_local(points[corner] - frame.position) - centre, outward);
                least_m = std::min(least_m, along_m);
                most_m = std::max(most_m, along_m);
            }
        }
        return NodeSegment{{bone, centre + outward * least_m}, {bone, centre + outward * most_m}};
    }

private:
    RigFile file_;
    Character character_;
    NodePose rest_;
};

}  // namespace

Result<std::unique_ptr<AnimatedModel>> import_clips(const RigFile& rig) {
    auto character = import_character(rig.model, rig.options);
    if (!character) return character.error();
    const auto rigged = RiggedCharacter::from(*std::move(character), rig.rig);
    if (!rigged) return Error{rig.model + ": " + rigged.error().message};
    // The model is placed by the rig's bones, so on another skeleton a hitbox would sweep the wrong place.
    if (const auto bone = misplaced_bone(*rigged))
        return Error{rig.model + " no longer matches its rig: " + *bone + "; run `hantei rig fit` again"};
    return std::unique_ptr<AnimatedModel>(std::make_unique<RiggedModel>(rig, rigged->character()));
}

}  // namespace hantei
