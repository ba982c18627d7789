#pragma once

#include "shared/judge/live/flight.hpp"
#include "shared/judge/live/step.hpp"

// What a projectile touches along one arc.

namespace hantei::live {

/// An arc within a step.
struct Leg {
    Arc arc;
    /// The fractions of the step at which it starts and ends.
    double first, last;
    double radius_m;
    /// The length of the flight before it.
    double flown_m;

    [[nodiscard]] double step_fraction(double along) const {
        return along == 1 ? last : first + (last - first) * along;
    }
};

struct Touch {
    Hit hit;
    /// The fraction of the arc.
    double along;
    /// The sphere's centre then, and the surface's point and normal.
    Vec3 centre, point, normal;
};

/// What a projectile has been through, and does not touch again.
struct Cleared {
    /// The level, until the flight is this long.
    double level_until_m;
    FunctionRef<PartBits(const Body&)> parts_of;
};

/// While `is_leaving`, the sphere is thin against what it begins the arc overlapping and moves away from.
/// That flag is cleared once there is no such thing.
[[nodiscard]] std::optional<Touch> first_touch(const Step& step, const Leg& leg, const Cleared& cleared,
                                               bool& is_leaving);

/// The fraction of the arc, up to `horizon`, at which a target is first in sight within the trigger's radius.
[[nodiscard]] std::optional<double> first_trip(const Step& step, const Leg& leg, const Trigger& trigger,
                                               double horizon);

}  // namespace hantei::live
