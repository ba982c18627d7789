#include "shared/judge/live/volume.hpp"

namespace hantei::live {
namespace {

/// Enough bisections to narrow a tick to its 65,536th, the unit of match time.
constexpr int bisections = 16;
/// How often sight is tested for a body that overlaps the shape but is hidden: about once a millisecond.
constexpr int looks_per_step = 16;

}  // namespace

RootTransform Volume::transform_at(double fraction) const {
    if (!carrier_) return transform_;
    const Body body = carrier_->at(fraction);
    const Basis& axes = body.axes();
    return {body.to_world(transform_.position),
            {axes.to_world(transform_.axes.x), axes.to_world(transform_.axes.y),
             axes.to_world(transform_.axes.z)}};
}

template <typename Use>
auto Volume::with_path(const Use& use) const {
    const auto max_accel_m = [&](double extent_m) {
        return carrier_ ? carrier_->rigid_accel_m(length(transform_.position) + extent_m) : 0;
    };
    if (weapon_.shape == HazardShape::box) {
        return use(make_path(max_accel_m(length(weapon_.size_m) / 2), [&](double fraction) {
            const RootTransform transform = transform_at(fraction);
            return OrientedBox{transform.position, transform.axes, weapon_.size_m / 2.0};
        }));
    }
    const double length_m = weapon_.shape == HazardShape::capsule ? weapon_.length_m : 0;
    return use(make_path(max_accel_m(length_m), [&](double fraction) {
        const RootTransform transform = transform_at(fraction);
        return Capsule{transform.position, transform.position + transform.axes.z * length_m,
                       weapon_.radius_m};
    }));
}

AttackShape Volume::shape_at(double fraction) const {
    return with_path([fraction](const auto& path) { return AttackShape(path.at(fraction)); });
}

Capsule Volume::region() const {
    return with_path([](const auto& path) { return envelope(path); });
}

SurfacePoints Volume::soft_parts_inside(const Body& body, double fraction, Reports reports) const {
    const AttackShape shape = shape_at(fraction);
    return soft_parts_reached(step_, {fraction, transform_at(fraction).position, HUGE_VAL, &shape, reports},
                              body);
}

SurfacePoints Volume::solid_parts_inside(const Body& body, double fraction) const {
    const AttackShape shape = shape_at(fraction);
    return solid_parts_reached(
        step_, {fraction, transform_at(fraction).position, HUGE_VAL, &shape, weapon_.reports}, body);
}

std::optional<SurfacePoint> Volume::contains(const BodyMotion& motion, double fraction) const {
    const SurfacePoints spots = soft_parts_inside(motion.at(fraction), fraction, Reports::body);
    return spots.empty() ? std::nullopt : std::optional(spots.front());
}

bool Volume::is_inside(const BodyMotion& motion, double fraction) const {
    return with_path([&](const auto& path) {
        const auto shape = path.at(fraction);
        const Body body = motion.at(fraction);
        for (const std::uint8_t index : body.soft_capsules(step_.weapon().layers)) {
            const Capsule capsule = body.capsule(index);
            if (separation_of(shape, capsule).distance > touch_gap_m) continue;
            const Vec3 viewer = transform_at(fraction).position;
            return is_in_sight(step_, viewer, body, nearest_point(capsule, index, fraction, viewer)) ||
                   contains(motion, fraction).has_value();
        }
        return false;
    });
}

double Volume::boundary(const BodyMotion& motion, double inside, double outside) const {
    for (int i = 0; i < bisections; ++i) {
        const double middle = (inside + outside) / 2;
        (is_inside(motion, middle) ? inside : outside) = middle;
    }
    return inside;
}

std::optional<SurfacePoint> Volume::entry(const BodyMotion& motion) const {
    const auto impact = with_path([&](const auto& path) {
        return motion.sweep_capsules(path, step_.weapon().layers, armour_of(motion.rig()));
    });
    if (!impact) return std::nullopt;
    if (const auto spot = contains(motion, impact->fraction)) return spot;
    // The body overlaps the shape but is behind a wall, and may come into sight for any part of the step.
    double hidden = impact->fraction;
    for (int look = 1; look <= looks_per_step; ++look) {
        const double fraction = 1 - (1 - impact->fraction) * (looks_per_step - look) / looks_per_step;
        if (is_inside(motion, fraction)) return contains(motion, boundary(motion, fraction, hidden));
        hidden = fraction;
    }
    return std::nullopt;
}

std::optional<double> Volume::exit(const BodyMotion& motion, double since) const {
    if (is_inside(motion, 1)) return std::nullopt;
    return boundary(motion, since, 1);
}

}  // namespace hantei::live
