#pragma once

#include "shared/judge/live/hazard.hpp"
#include "shared/judge/live/sight.hpp"

namespace hantei::live {

/// One copy of a hazard's shape during one step, standing still or carried by a body.
class Volume {
public:
    /// `stand` is in the carrier's root space, or without one in the world.
    Volume(const Step& step, const HazardWeapon& weapon, const Stand& stand,
           const std::optional<BodyMotion>& carrier)
        : step_(step), weapon_(weapon), stand_(stand), carrier_(carrier) {}

    [[nodiscard]] Stand stand_at(double share) const;
    [[nodiscard]] AttackShape shape_at(double share) const;
    /// Holds the shape for the whole step.
    [[nodiscard]] Capsule region() const;

    /// A body is inside when a capsule overlaps the shape and is in sight of its position.
    [[nodiscard]] std::optional<Spot> holds(const BodyMotion& motion, double share) const;
    /// The first instant at which the body is inside.
    [[nodiscard]] std::optional<Spot> entry(const BodyMotion& motion) const;
    /// When a body that is inside at `since` leaves. Nothing if it is inside as the step ends.
    [[nodiscard]] std::optional<double> exit(const BodyMotion& motion, double since) const;

private:
    /// Returns what `use` makes of the path of the capsule or the box.
    template <typename Use>
    auto with_path(const Use& use) const;
    /// Narrows down where a body crosses the boundary, and returns the instant on its inner side.
    [[nodiscard]] double boundary(const BodyMotion& motion, double inside, double outside) const;

    const Step& step_;
    const HazardWeapon& weapon_;
    Stand stand_;
    std::optional<BodyMotion> carrier_;
};

}  // namespace hantei::live
