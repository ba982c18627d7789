#include "shared/history/bounds.hpp"

#include <limits>

#include "shared/history/cull.hpp"
#include "shared/rig/parts.hpp"
#include "shared/rig/skeleton.hpp"

namespace hantei {
namespace {

/// The factor on a rig's reach at rest up to which a pose needs no extra margin for tilt.
constexpr double usual_stretch = 1.25;

/// The height halfway up the rig at rest.
double middle_height_m(const Rig& rig) {
    double low = std::numeric_limits<double>::infinity(), high = -low;
    const auto cover = [&](double y, double reach) {
        low = std::min(low, y - reach);
        high = std::max(high, y + reach);
    };
    for (const RigCapsule& capsule : rig.capsules) {
        cover(capsule.a.y, capsule.radius_m);
        cover(capsule.b.y, capsule.radius_m);
    }
    for (const RigBox& box : rig.boxes) {
        cover(box.shape.centre.y, length(box.shape.half_size));
    }
    return low <= high ? (low + high) / 2 : 0;
}

/// How far the root's tilt can move any point of a pose, in end steps. Tilt and reach are added and never
/// multiplied, so that interpolating two margins covers one sample's tilt with the other's reach.
float tilt_margin(const FixedRotation& rotation, const Extent& extent, const RigBounds& rig) {
    // A unit quaternion's tilt moves a point at distance d by at most 2 d sqrt(x² + z²). An interpolated one
    // is at least 1 / sqrt(2) long before it is normalised, so the factor is 2 sqrt(2).
    constexpr float tilt_per_step = 2.83F / 32765;
    const float x = rotation.x, z = rotation.z;
    const float tilt = tilt_per_step * std::sqrt(x * x + z * z);

    const float top = std::abs(rig.height) + extent.half_height;
    const float reach_squared = extent.radius * extent.radius + top * top;
    const bool is_usual = reach_squared <= rig.usual_reach * rig.usual_reach;
    return tilt * rig.usual_reach + (is_usual ? 0 : 2 * (std::sqrt(reach_squared) - rig.usual_reach));
}

Extent extent_of_ends(const PoseView& pose, const RigBounds& rig) {
    Extent extent = extent_of(pose.ends.data(), rig);
    for (std::size_t i = 0; i < rig.box_corners.size(); ++i) {
        const std::int16_t* values = &pose.ends[values_per_capsule * (rig.capsules + i)];
        const auto [x, y, z] = to_floats(Vec3(values[0], values[1], values[2]));
        extent = {std::max(extent.radius, std::sqrt(x * x + z * z) + rig.box_corners[i]),
                  std::max(extent.half_height, std::abs(y - rig.height) + rig.box_corners[i])};
    }
    return extent;
}

Extent extent_of_bones(const PoseView& pose, const RigBounds& rig) {
    int offsets = 0;
    for (const std::int16_t value : pose.ends.subspan(3 * rig.bones, 3 * rig.bones)) {
        offsets += std::abs(value);
    }
    const float reach = with_margin(rig.reach_by_turns + static_cast<float>(offsets) * rig.offset_step);
    return {std::max(reach, rig.boxes.radius), std::max(reach, rig.boxes.half_height)};
}

}  // namespace

RigBounds::RigBounds(const Rig& rig)
    : step_m(end_step_m(rig)),
      steps_per_position_step(static_cast<float>(position_step_m * unit_scale / step_m)),
      capsules(rig.capsules.size()),
      has_boxes(!rig.boxes.empty()),
      has_solids(has_boxes || !armour_of(rig).empty()),
      armour(armour_of(rig)),
      bones(rig.bones.size()) {
    const auto steps = [&](double metres) { return static_cast<float>(metres / step_m); };
    const double height_m = middle_height_m(rig);
    height = steps(height_m);
    double rest_reach_m = 0;
    for (const RigBox& box : rig.boxes) {
        const Vec3& centre = box.shape.centre;
        const double corner_m = length(box.shape.half_size);
        rest_reach_m = std::max(rest_reach_m, length(centre) + corner_m);
        if (box.follows_bone()) {
            box_corners.push_back(with_margin(steps(corner_m)));
            continue;
        }
        boxes.radius = std::max(boxes.radius, steps(length({centre.x, 0, centre.z}) + corner_m));
        boxes.half_height = std::max(boxes.half_height, steps(std::abs(centre.y - height_m) + corner_m));
    }
    for (std::size_t i = 0; i < capsules; ++i) {
        const RigCapsule& capsule = rig.capsules[i];
        radii[i] = with_margin(steps(capsule.radius_m));
        layers[i] = capsule.layers;
        rest_reach_m =
            std::max(rest_reach_m, std::max(length(capsule.a), length(capsule.b)) + capsule.radius_m);
    }
    usual_reach = steps(usual_stretch * rest_reach_m);
    // One more step is for the rounding of the ends.
    reach_by_turns = steps(reach_by_turns_m(rig, {0, height_m, 0})) + 1;
    offset_step = steps(offset_step_m(rig));
}

void set_cylinder(CylinderBlock& block, std::size_t lane, const PoseView& pose, const RigBounds& rig) {
    const PoseHead& head = pose.head;
    const float to_position_steps = static_cast<float>(rig.step_m * (1 / (position_step_m * unit_scale))) *
                                    static_cast<float>(head.scale);
    const Extent extent =
        head.form == PoseForm::ends ? extent_of_ends(pose, rig) : extent_of_bones(pose, rig);
    const float lean = tilt_margin(head.rotation, extent, rig);
    const auto [x, y, z] = to_floats(head.position);
    const float rise = rig.height * to_position_steps;
    const float margin = margin_at({x, std::abs(y) + std::abs(rise), z});
    block.x[lane] = x;
    block.y[lane] = y + rise;
    block.z[lane] = z;
    block.radius[lane] = with_margin((extent.radius + lean) * to_position_steps) + margin;
    block.half_height[lane] = with_margin((extent.half_height + lean) * to_position_steps) + margin;
}

}  // namespace hantei
