#pragma once

#include <functional>

#include "tools/assets/fit/boxes.hpp"
#include "tools/assets/fit/pose_split.hpp"

namespace hantei {

/// How well shapes stand in for a mesh, as shares of rays. A share of no rays is 0.
struct FitScore {
    std::string name;
    /// Of the rays that hit the mesh, those that hit a shape.
    double coverage = 0;
    /// Of the rays that hit a shape, those that miss the mesh.
    double air = 0;
    /// Of the rays that hit either, those that hit both.
    double iou = 0;
};

struct FitReport {
    /// The first is the set "damage", or else the rig's first. Groups and parts are of that set. Only soft
    /// capsules count, since armour can break, so a set of nothing but armour is left out.
    std::vector<FitScore> sets;
    /// A ray belongs to the group that it meets first, in the mesh and among the capsules. Coverage and air
    /// accept a hit on any group; IoU needs the groups to agree.
    std::vector<FitScore> groups;
    /// The coverage of each part of the anatomy. Air and IoU stay 0.
    std::vector<FitScore> parts;
    /// The sphere, the upright capsule and the box that enclose the mesh, made anew for each pose.
    std::vector<FitScore> baselines;
    /// Each fitted box, against its own mesh. `measure_boxes` gives them.
    std::vector<FitScore> boxes{};

    HeldOut held_out = HeldOut::directions;
    std::size_t clips = 0, poses = 0, directions = 0;
};

/// Casts parallel rays at the poses that `split_poses` keeps from the fit, with the judge's own geometry. It
/// shares no code with the fit's silhouettes. `groups` names the rig's groups, and `progress` gets the share
/// done.
[[nodiscard]] Result<FitReport> measure_fit(
    const RiggedCharacter& rigged, const std::vector<std::string>& groups,
    const std::function<void(double)>& progress = [](double) {});

/// The same for each box of the rig that has the name of one of these meshes.
[[nodiscard]] Result<std::vector<FitScore>> measure_boxes(const RiggedCharacter& rigged,
                                                          std::span<const BoxMesh> meshes);

}  // namespace hantei
