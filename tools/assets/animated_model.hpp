#pragma once

#include <functional>
#include <memory>

#include "shared/rig/bones.hpp"
#include "tools/assets/rig_file.hpp"

namespace hantei {

/// A point that a node of a model carries, in metres along that node's axes.
struct NodePoint {
    std::size_t node = 0;
    Vec3 offset_m{0};
};

/// The ends of a capsule's axis.
struct NodeSegment {
    NodePoint a, b;
};

/// A rig's model and its clips, as far as baking a move needs them. Clips and nodes are given by their index
/// among the names.
class AnimatedModel {
public:
    AnimatedModel() = default;
    AnimatedModel(const AnimatedModel&) = delete;
    AnimatedModel& operator=(const AnimatedModel&) = delete;
    virtual ~AnimatedModel() = default;

    [[nodiscard]] virtual std::vector<std::string> clip_names() const = 0;
    [[nodiscard]] virtual std::vector<std::string> node_names() const = 0;
    [[nodiscard]] virtual double length_s(std::size_t clip) const = 0;
    /// They include every time at which the clip's motion has a corner.
    [[nodiscard]] virtual std::vector<double> key_times_s(std::size_t clip) const = 0;
    /// Where the point is in the rig's root space. After its end a clip holds its last pose.
    [[nodiscard]] virtual Vec3 place(const NodePoint& point, std::size_t clip, double time_s) const = 0;
    /// The line through the length of this node's mesh. Nothing if the node has no mesh.
    [[nodiscard]] virtual std::optional<NodeSegment> mesh_axis(std::size_t node) const = 0;
};

/// Reads the files that a rig's `[model]` names. An error begins with a path.
using ClipImporter = std::function<Result<std::unique_ptr<AnimatedModel>>(const RigFile& rig)>;

}  // namespace hantei
