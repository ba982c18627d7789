#pragma once

#include <limits>

#include "shared/history/body.hpp"
#include "shared/history/reject.hpp"
#include "shared/judge/live/sweep.hpp"

namespace hantei::live {

/// The fastest that a normalised blend between two rotations turns, in radians per blend.
[[nodiscard]] double peak_turn(const Quat& from, const Quat& to);

/// The acceleration of a point `arm_m` from a pivot that such a blend turns by `turn` a step, while the point
/// also moves `slide_m` a step in the turning frame. The margin covers the blend's uneven pace.
[[nodiscard]] inline double bend_of_turn(double turn, double arm_m, double slide_m) {
    return turn * (1.1 * turn * arm_m + 2 * slide_m);
}

/// A touch with one of a body's capsules or boxes.
struct PartTouch : Touch {
    std::uint8_t part;
};

/// One body over one step, blended exactly as a rewind to each instant would.
class BodyMotion {
public:
    /// The step covers these fractions of the way between the body's two samples.
    BodyMotion(const Body& body, double first, double last);

    [[nodiscard]] const Rig& rig() const { return start_.rig(); }
    /// It holds for the whole step.
    [[nodiscard]] const PoseHead& state() const { return start_.state(); }
    [[nodiscard]] Body at(double share) const;
    /// Of a point that is fixed in root space, this far from the root.
    [[nodiscard]] double rigid_bend_m(double arm_m) const { return bend_of_turn(turn_, arm_m, 0); }

    /// The mover's first touch with a capsule on these layers. Of equals, the lowest capsule's.
    template <typename Mover>
    [[nodiscard]] std::optional<PartTouch> touch_capsules(const Mover& mover, LayerMask layers) const {
        std::optional<PartTouch> first;
        for (const std::uint8_t index : capsules_within(swept_bounds(mover), layers)) {
            const auto place = [&](double share) { return at(share).capsule(index); };
            const Path<Capsule, decltype(place)> path{start_.capsule(index), end_.capsule(index),
                                                      capsule_bend_m(index), place};
            keep_first(first, sweep(mover, path, first ? first->share : 1), index);
        }
        return first;
    }

    template <typename Mover>
    [[nodiscard]] std::optional<PartTouch> touch_boxes(const Mover& mover) const {
        std::optional<PartTouch> first;
        for (std::size_t index = 0; index < rig().boxes.size(); ++index) {
            const auto path =
                make_path(box_bend_m(index), [&](double share) { return at(share).box(index); });
            keep_first(first, sweep(mover, path, first ? first->share : 1), index);
        }
        return first;
    }

private:
    /// In root space, a box around the mover for the whole step.
    template <typename Mover>
    [[nodiscard]] AlignedBox swept_bounds(const Mover& mover) const {
        const auto starts = corners(mover.start), ends = corners(mover.end);
        AlignedBox bounds{Vec3(std::numeric_limits<double>::max()),
                          Vec3(-std::numeric_limits<double>::max())};
        for (std::size_t i = 0; i < starts.size(); ++i) {
            enclose(bounds, starts[i], ends[i], mover.bend_m, rounding_m(mover.start));
        }
        return bounds;
    }
    void enclose(AlignedBox& bounds, const Vec3& from, const Vec3& to, double bend_m, double radius_m) const;
    /// Leaves out capsules that are outside the box in both samples, on the same side.
    [[nodiscard]] CapsuleList capsules_within(const AlignedBox& bounds, LayerMask layers) const;

    [[nodiscard]] double capsule_bend_m(std::size_t index) const;
    [[nodiscard]] double box_bend_m(std::size_t index) const;

    static void keep_first(std::optional<PartTouch>& first, const std::optional<Touch>& touch,
                           std::size_t part) {
        if (touch && (!first || touch->share < first->share)) {
            first = PartTouch{*touch, static_cast<std::uint8_t>(part)};
        }
    }

    Body start_, end_;
    /// The root's peak turn, in radians per step.
    double turn_;
};

}  // namespace hantei::live
