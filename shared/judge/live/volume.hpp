#pragma once

#include "shared/judge/live/hazard.hpp"
#include "shared/judge/live/reach.hpp"

namespace hantei::live {

/// One copy of a hazard's shape during one step, standing still or carried by a body.
class Volume {
public:
    /// `transform` is in the carrier's root space, or in world space if there is no carrier.
    Volume(const Step& step, const HazardWeapon& weapon, const RootTransform& transform,
           const std::optional<BodyMotion>& carrier)
        : step_(step), weapon_(weapon), transform_(transform), carrier_(carrier) {}

    [[nodiscard]] RootTransform transform_at(double fraction) const;
    [[nodiscard]] AttackShape shape_at(double fraction) const;
    /// The swept bounds: a capsule that contains the shape for the whole step.
    [[nodiscard]] Capsule region() const;

    /// The point at which the body is inside at this fraction, if it is: a soft capsule must overlap the
    /// shape, and be in sight of the shape's position.
    [[nodiscard]] std::optional<SurfacePoint> contains(const BodyMotion& motion, double fraction) const;
    /// The soft parts, and the solid ones, that are inside, as the weapon `reports` them.
    [[nodiscard]] SurfacePoints soft_parts_inside(const Body& body, double fraction, Reports reports) const;
    [[nodiscard]] SurfacePoints solid_parts_inside(const Body& body, double fraction) const;
    /// The first instant at which the body is inside.
    [[nodiscard]] std::optional<SurfacePoint> entry(const BodyMotion& motion) const;
    /// The fraction at which a body that is inside at `since` leaves. Nothing if it is inside as the step
    /// ends.
    [[nodiscard]] std::optional<double> exit(const BodyMotion& motion, double since) const;

private:
    /// Calls `use` with the `Path` of the hazard's capsule or box, and returns its result.
    template <typename Use>
    auto with_path(const Use& use) const;
    /// Whether `contains` has a point. It usually stops at the first capsule that overlaps.
    [[nodiscard]] bool is_inside(const BodyMotion& motion, double fraction) const;
    /// Bisects between two fractions for when a body crosses the boundary, and returns the one on the inside.
    [[nodiscard]] double boundary(const BodyMotion& motion, double inside, double outside) const;

    const Step& step_;
    const HazardWeapon& weapon_;
    RootTransform transform_;
    std::optional<BodyMotion> carrier_;
};

}  // namespace hantei::live
