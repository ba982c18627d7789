#pragma once

#include "shared/judge/live/sight.hpp"

// Which parts of a body an area attack, a blast or a hazard, reaches from its centre.

namespace hantei::live {

/// Nearest first.
using SurfacePoints = FixedVector<SurfacePoint, max_parts_per_rig>;

/// A blast or a hazard at one instant of a step.
struct Area {
    double fraction;
    Vec3 centre;
    /// A part must have a point in sight within this distance of the centre.
    double range_m;
    /// Null, or a shape that a part must overlap too.
    const AttackShape* shape;
    Reports reports;
};

/// The nearest point in sight on the body's soft capsules: one in all, or one for each group or part. Three
/// points of each capsule are tried: the nearest of all, and the nearest around either end.
[[nodiscard]] SurfacePoints soft_parts_reached(const Step& step, const Area& area, const Body& body);
/// The same for its armour and boxes.
[[nodiscard]] SurfacePoints solid_parts_reached(const Step& step, const Area& area, const Body& body);
/// Like `soft_parts_reached`, but nothing hides them.
[[nodiscard]] SurfacePoints soft_parts_of(const Step& step, const Area& area, const Body& body);

/// Hits on one body's parts, nearest first.
using PartHits = FixedVector<Hit, max_parts_per_rig>;

/// Soft parts share what the body would take as a whole. Each solid part takes its own. Without
/// `has_distance` the hits have no distance, and so no falloff.
[[nodiscard]] PartHits hits_on(const Step& step, const HitRules& rules, const Body& body,
                               const SurfacePoints& spots, bool has_distance);

}  // namespace hantei::live
