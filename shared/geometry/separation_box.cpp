#include <algorithm>

#include "shared/geometry/direction.hpp"
#include "shared/geometry/push.hpp"
#include "shared/geometry/separation.hpp"

// The helpers work in the frame of the box, which is centred on the origin.

namespace hantei {
namespace {

Vec3 clamped(const Vec3& point, const Vec3& half_size) {
    return {std::clamp(point.x, -half_size.x, half_size.x), std::clamp(point.y, -half_size.y, half_size.y),
            std::clamp(point.z, -half_size.z, half_size.z)};
}

/// The point of the segment nearest to the box. Along the segment, the slope of the squared distance never
/// falls and bends only on the planes of the faces, so its zero is bracketed by those and interpolated.
Vec3 nearest_on(const Segment& segment, const Vec3& half_size) {
    struct SlopeSample {
        double fraction, slope;
    };
    const Vec3 span = segment.b - segment.a;
    const auto sample = [&](double fraction) {
        const Vec3 point = segment.at(fraction);
        return SlopeSample{fraction, dot(point - clamped(point, half_size), span)};
    };

    SlopeSample falling = sample(0);
    if (falling.slope >= 0) return segment.a;
    SlopeSample rising = sample(1);
    if (rising.slope <= 0) return segment.b;
    for (int axis = 0; axis < 3; ++axis) {
        if (span[axis] == 0) continue;
        for (const double face : {-half_size[axis], half_size[axis]}) {
            const double fraction = (face - segment.a[axis]) / span[axis];
            if (fraction <= falling.fraction || fraction >= rising.fraction) continue;
            const SlopeSample knot = sample(fraction);
            (knot.slope < 0 ? falling : rising) = knot;
        }
    }
    const double weight = falling.slope / (falling.slope - rising.slope);
    return segment.at(falling.fraction + (rising.fraction - falling.fraction) * weight);
}

ShortestPush push_out(const Segment& segment, const Vec3& half_size) {
    ShortestPush push;
    const auto consider = [&](const Vec3& direction) {
        const Vec3 size{std::abs(direction.x), std::abs(direction.y), std::abs(direction.z)};
        const double reach = dot(size, half_size);
        push.consider(segment, direction, -reach, reach);
    };
    const Basis axes;
    for (const Vec3& face : {axes.y, axes.x, axes.z}) {
        consider(face);
    }
    for (const Vec3& edge : {axes.x, axes.y, axes.z}) {
        consider(common_perpendicular(edge, segment.b - segment.a));
    }
    return push;
}

Separation separation_of_axis(const Segment& axis, const Vec3& half_size) {
    const Vec3 on_axis = nearest_on(axis, half_size);
    const Vec3 on_box = clamped(on_axis, half_size);
    const double gap = length(on_axis - on_box);
    if (gap > negligible_distance) return {gap, on_box, (on_axis - on_box) * (1 / gap)};

    const ShortestPush push = push_out(axis, half_size);
    return {-push.depth, clamped(nearest_on(push.applied_to(axis), half_size), half_size), push.normal};
}

}  // namespace

Separation separation(const Capsule& capsule, const OrientedBox& box) {
    const Segment axis{box.axes.to_local(capsule.a - box.centre), box.axes.to_local(capsule.b - box.centre)};
    const Separation local = separation_of_axis(axis, box.half_size);
    return {local.distance - capsule.radius, box.centre + box.axes.to_world(local.point),
            box.axes.to_world(local.normal)};
}

}  // namespace hantei
