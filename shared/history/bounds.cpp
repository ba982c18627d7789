#include "shared/history/bounds.hpp"

#include <limits>

#include "shared/history/reject.hpp"

namespace hantei {
namespace {

/// Keeps the difference of any two centres within 32 bits, at any scale.
constexpr double max_height_m = 100;

/// Halfway up the rig at rest.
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
    return low <= high ? std::clamp((low + high) / 2, -max_height_m, max_height_m) : 0;
}

}  // namespace

RigBounds::RigBounds(const Rig& rig)
    : step_m(end_step_m(rig)), capsules(rig.capsules.size()), has_boxes(!rig.boxes.empty()) {
    const Vec3 centre{0, middle_height_m(rig), 0};
    height = static_cast<float>(centre.y / step_m);
    for (const RigBox& box : rig.boxes) {
        const double reach_m = length(box.shape.centre - centre) + length(box.shape.half_size);
        box_reach = std::max(box_reach, static_cast<float>(reach_m / step_m));
    }
    for (std::size_t i = 0; i < capsules; ++i) {
        radii[i] = with_margin(static_cast<float>(rig.capsules[i].radius_m / step_m));
        layers[i] = rig.capsules[i].layers;
    }
}

void set_sphere(SphereBlock& block, std::size_t lane, const PoseView& pose, const RigBounds& rig) {
    const PoseHead& head = pose.head;
    const float to_position_steps = static_cast<float>(rig.step_m * (1 / (position_step_m * unit_scale))) *
                                    static_cast<float>(head.scale);

    // A unit quaternion moves the point (0, h, 0) by 2 h sqrt(x² + z²). The blend of two is at least
    // 1 / sqrt(2) long before it is normalised, which gives the other factor.
    constexpr float tilt_per_step = 2.83F / 32765;
    const float x = head.rotation.x, z = head.rotation.z;
    const float tilt = std::abs(rig.height) * tilt_per_step * std::sqrt(x * x + z * z);

    block.x[lane] = head.position.x;
    block.y[lane] = head.position.y + static_cast<std::int32_t>(rig.height * to_position_steps);
    block.z[lane] = head.position.z;
    block.radius[lane] =
        (std::max(reach_of(pose.ends.data(), rig), rig.box_reach) + tilt) * to_position_steps;
}

}  // namespace hantei
