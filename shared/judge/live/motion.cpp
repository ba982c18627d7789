#include "shared/judge/live/motion.hpp"

#include <glm/common.hpp>

namespace hantei::live {

double peak_angular_speed(const Quat& from, const Quat& to) {
    const auto squared = [&](double sign) {
        const Vec3 vector = Vec3(from.x, from.y, from.z) + Vec3(to.x, to.y, to.z) * sign;
        const double scalar = from.w + to.w * sign;
        return length_squared(vector) + scalar * scalar;
    };
    // The blend takes the shorter arc and is fastest halfway, where it is nearest to zero.
    const double difference = squared(-1), sum = squared(1);
    return 4 * std::sqrt(std::min(difference, sum) / std::max(difference, sum));
}

BodyMotion::BodyMotion(const Body& body, double first, double last)
    : start_(body.at(first)),
      end_(body.at(last)),
      turn_(peak_angular_speed(decode(body.from().head.rotation), decode(body.to().head.rotation)) *
            (last - first)) {}

Body BodyMotion::at(double fraction) const {
    if (fraction == 0) return start_;
    if (fraction == 1) return end_;
    return start_.at(start_.fraction() + (end_.fraction() - start_.fraction()) * fraction);
}

void BodyMotion::enclose(AlignedBox& bounds, const Vec3& from, const Vec3& to, double max_accel_m,
                         double radius_m) const {
    const Vec3 first = from - start_.position(), last = to - end_.position();
    // Seen from the turning root, the point's path is bent by the turn as well as by its own curve.
    const double arm_m = std::sqrt(std::max(length_squared(first), length_squared(last))) + max_accel_m / 8;
    const double slide_m = length(last - first) + max_accel_m / 2;
    const double margin_m = (max_accel_m + turn_accel_m(turn_, arm_m, slide_m)) / 8 + radius_m + touch_gap_m;

    const Vec3 a = start_.axes().to_local(first), b = end_.axes().to_local(last);
    for (int axis = 0; axis < 3; ++axis) {
        bounds.min[axis] = std::min(bounds.min[axis], std::min(a[axis], b[axis]) - margin_m);
        bounds.max[axis] = std::max(bounds.max[axis], std::max(a[axis], b[axis]) + margin_m);
    }
}

PartBits BodyMotion::capsules_within(const AlignedBox& bounds, LayerMask layers) const {
    const std::span<const RigCapsule> capsules = rig().capsules;
    const std::span<const std::int16_t> from = start_.from().ends, to = start_.to().ends;
    const std::size_t count = capsules.size();
    const double step_m = end_step_m(rig());
    const Vec3 low = glm::min(bounds.min / start_.scale(), bounds.min / end_.scale());
    const Vec3 high = glm::max(bounds.max / start_.scale(), bounds.max / end_.scale());

    const auto overlaps_on = [&](int axis, std::size_t index) {
        const std::size_t a = static_cast<std::size_t>(axis) * count + index, b = a + 3 * count;
        const int least = std::min(std::min<int>(from[a], from[b]), std::min<int>(to[a], to[b]));
        const int most = std::max(std::max<int>(from[a], from[b]), std::max<int>(to[a], to[b]));
        const double radius_m = capsules[index].radius_m;
        return std::max(least * step_m - high[axis], low[axis] - most * step_m) <= radius_m;
    };
    PartBits found;
    for (std::size_t index = 0; index < count; ++index) {
        if ((capsules[index].layers & layers) == 0) continue;
        // Height first: it tells a body's capsules apart best.
        if (overlaps_on(1, index) && overlaps_on(0, index) && overlaps_on(2, index)) found.add(index);
    }
    return found - start_.parts_off();
}

double BodyMotion::capsule_accel_m(std::size_t index) const {
    const Capsule from = start_.local_capsule(index), to = end_.local_capsule(index);
    const double arm_squared = std::max(
        {length_squared(from.a), length_squared(from.b), length_squared(to.a), length_squared(to.b)});
    const double slide_squared = std::max(length_squared(to.a - from.a), length_squared(to.b - from.b));
    // An end that slides while the scale changes moves on a parabola in root space, with this square term.
    double curve_m = 0;
    if (const double first = start_.scale(), last = end_.scale(); first != last) {
        curve_m = std::abs(last - first) *
                  std::max(length(to.a / last - from.a / first), length(to.b / last - from.b / first));
    }
    return 2 * curve_m +
           turn_accel_m(turn_, std::sqrt(arm_squared) + curve_m / 4, std::sqrt(slide_squared) + curve_m);
}

double BodyMotion::box_accel_m(std::size_t index) const {
    const double first = start_.scale(), last = end_.scale();
    const double scale = std::max(first, last), growth = std::abs(last - first);
    const RigBox& box = rig().boxes[index];
    const double corner_m = length(box.shape.half_size);
    if (!box.follows_bone()) {
        const double arm_m = length(box.shape.centre) + corner_m;
        return turn_accel_m(turn_, arm_m * scale, arm_m * growth);
    }
    // A corner also slides with the box's centre, and turns about it, inside the turning root.
    const Vec3 from = start_.local_box(index).centre / first, to = end_.local_box(index).centre / last;
    const double own_turn = peak_angular_speed(start_.at(0).box_turn(index), start_.at(1).box_turn(index)) *
                            (end_.fraction() - start_.fraction());
    const double arm_m = std::max(length(from), length(to)) + corner_m;
    const double slide_m = length(to - from) + own_turn * corner_m;
    return turn_accel_m(turn_, arm_m * scale, arm_m * growth + slide_m * scale) + 2 * slide_m * growth +
           turn_accel_m(own_turn, corner_m * scale, 0);
}

}  // namespace hantei::live
