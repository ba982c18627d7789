#pragma once

#include <limits>

#include "shared/history/body.hpp"
#include "shared/judge/live/sweep.hpp"

namespace hantei::live {

/// The peak angular speed of a normalised lerp between two rotations, in radians per whole interpolation.
[[nodiscard]] double peak_angular_speed(const Quat& from, const Quat& to);

/// An upper bound on a point's acceleration (centripetal plus Coriolis), in metres per step squared. The
/// point is `arm_m` from a pivot that turns by `turn` radians a step, and moves `slide_m` a step in the
/// turning frame. The factor 1.1 covers the uneven speed of a normalised lerp.
[[nodiscard]] inline double turn_accel_m(double turn, double arm_m, double slide_m) {
    return turn * (1.1 * turn * arm_m + 2 * slide_m);
}

/// An impact on one of a body's capsules or boxes. `part` is its index among the rig's parts.
struct PartImpact : Impact {
    std::uint8_t part;
};

/// One body over one step, blended exactly as a rewind to each instant would.
class BodyMotion {
public:
    /// The step covers these fractions of the way between the body's two samples.
    BodyMotion(const Body& body, double first, double last);

    [[nodiscard]] const Rig& rig() const { return start_.rig(); }
    /// The state of the earlier sample, which applies for the whole step.
    [[nodiscard]] const PoseHead& state() const { return start_.state(); }
    [[nodiscard]] Body at(double fraction) const;
    /// The motion during a part of the step, whose own fractions then run from 0 to 1.
    [[nodiscard]] BodyMotion during(double first, double last) const {
        if (first == 0 && last == 1) return *this;
        const double span = end_.fraction() - start_.fraction();
        return {start_, start_.fraction() + span * first, start_.fraction() + span * last};
    }
    /// How far the root moves over the step.
    [[nodiscard]] Vec3 travel() const { return end_.position() - start_.position(); }
    /// The acceleration bound of a point that is fixed in root space, `arm_m` from the root.
    [[nodiscard]] double rigid_accel_m(double arm_m) const { return turn_accel_m(turn_, arm_m, 0); }

    /// The mover's first impact on a capsule that is on, on these layers, and not `skipped`. A tie goes to
    /// the lowest capsule.
    template <typename Mover>
    [[nodiscard]] std::optional<PartImpact> sweep_capsules(const Mover& mover, LayerMask layers,
                                                           const PartBits& skipped = {}) const {
        std::optional<PartImpact> first;
        for (const std::uint8_t index : capsules_within(swept_bounds(mover), layers) - skipped) {
            const auto place = [&](double fraction) { return at(fraction).capsule(index); };
            const Path<Capsule, decltype(place)> path{start_.capsule(index), end_.capsule(index),
                                                      capsule_accel_m(index), place};
            keep_first(first, sweep(mover, path, first ? first->fraction : 1), index);
        }
        return first;
    }

    /// The first impact on a box that is not `skipped`. `mover_for(box)` gives the mover to sweep against a
    /// box that starts the step there.
    template <typename MoverFor>
    [[nodiscard]] std::optional<PartImpact> sweep_boxes(const MoverFor& mover_for,
                                                        const PartBits& skipped = {}) const {
        std::optional<PartImpact> first;
        for (const std::uint8_t index : start_.boxes()) {
            if (skipped.has(box_part(index))) continue;
            const auto path =
                make_path(box_accel_m(index), [&](double fraction) { return at(fraction).box(index); });
            keep_first(first, sweep(mover_for(path.start), path, first ? first->fraction : 1),
                       box_part(index));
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
            enclose(bounds, starts[i], ends[i], mover.max_accel_m, radius_of(mover.start));
        }
        return bounds;
    }
    void enclose(AlignedBox& bounds, const Vec3& from, const Vec3& to, double max_accel_m,
                 double radius_m) const;
    /// The mid phase: culls the capsules that are outside the box in both samples, on the same side.
    [[nodiscard]] PartBits capsules_within(const AlignedBox& bounds, LayerMask layers) const;

    [[nodiscard]] double capsule_accel_m(std::size_t index) const;
    [[nodiscard]] double box_accel_m(std::size_t index) const;

    static void keep_first(std::optional<PartImpact>& first, const std::optional<Impact>& impact,
                           std::size_t part) {
        if (impact && (!first || impact->fraction < first->fraction)) {
            first = PartImpact{*impact, static_cast<std::uint8_t>(part)};
        }
    }

    Body start_, end_;
    /// The root's peak angular speed, in radians per step.
    double turn_;
};

}  // namespace hantei::live
