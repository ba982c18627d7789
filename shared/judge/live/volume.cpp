#include "shared/judge/live/volume.hpp"

namespace hantei::live {
namespace {

/// Narrows a tick to one of its fractions.
constexpr int bisections = 16;
/// At a body that is within the shape but hidden: about one a millisecond.
constexpr int looks_per_step = 16;

}  // namespace

Stand Volume::stand_at(double share) const {
    if (!carrier_) return stand_;
    const Body body = carrier_->at(share);
    const Basis& axes = body.axes();
    return {body.to_world(stand_.position),
            {axes.to_world(stand_.axes.x), axes.to_world(stand_.axes.y), axes.to_world(stand_.axes.z)}};
}

template <typename Use>
auto Volume::with_path(const Use& use) const {
    const auto bend_m = [&](double extent_m) {
        return carrier_ ? carrier_->rigid_bend_m(length(stand_.position) + extent_m) : 0;
    };
    if (weapon_.shape == HazardShape::box) {
        return use(make_path(bend_m(length(weapon_.size_m) / 2), [&](double share) {
            const Stand stand = stand_at(share);
            return OrientedBox{stand.position, stand.axes, weapon_.size_m / 2.0};
        }));
    }
    const double length_m = weapon_.shape == HazardShape::capsule ? weapon_.length_m : 0;
    return use(make_path(bend_m(length_m), [&](double share) {
        const Stand stand = stand_at(share);
        return Capsule{stand.position, stand.position + stand.axes.z * length_m, weapon_.radius_m};
    }));
}

AttackShape Volume::shape_at(double share) const {
    return with_path([share](const auto& path) { return AttackShape(path.at(share)); });
}

Capsule Volume::region() const {
    return with_path([](const auto& path) { return envelope(path); });
}

std::optional<Spot> Volume::holds(const BodyMotion& motion, double share) const {
    return with_path([&](const auto& path) {
        const auto shape = path.at(share);
        return nearest_in_sight(
            step_, share, motion.at(share), stand_at(share).position, std::numeric_limits<double>::infinity(),
            [&](const Capsule& capsule) { return apart(shape, capsule).distance <= touch_gap_m; });
    });
}

double Volume::boundary(const BodyMotion& motion, double inside, double outside) const {
    for (int i = 0; i < bisections; ++i) {
        const double middle = (inside + outside) / 2;
        (holds(motion, middle) ? inside : outside) = middle;
    }
    return inside;
}

std::optional<Spot> Volume::entry(const BodyMotion& motion) const {
    const auto touch =
        with_path([&](const auto& path) { return motion.touch_capsules(path, step_.weapon().layers); });
    if (!touch) return std::nullopt;
    if (const auto spot = holds(motion, touch->share)) return spot;
    // It is within the shape but behind a wall, and may come out for any part of the step.
    double hidden = touch->share;
    for (int look = 1; look <= looks_per_step; ++look) {
        const double share = 1 - (1 - touch->share) * (looks_per_step - look) / looks_per_step;
        if (holds(motion, share)) return holds(motion, boundary(motion, share, hidden));
        hidden = share;
    }
    return std::nullopt;
}

std::optional<double> Volume::exit(const BodyMotion& motion, double since) const {
    if (holds(motion, 1)) return std::nullopt;
    return boundary(motion, since, 1);
}

}  // namespace hantei::live
