#include "shared/judge/live/sight.hpp"

#include "shared/geometry/raycast.hpp"
#include "shared/geometry/segment.hpp"

namespace hantei::live {
namespace {

std::optional<Hit> box_between(const Step& step, double fraction, const Vec3& from, const Vec3& to) {
    const Ray ray = ray_between(from, to);
    std::optional<Hit> first;
    step.for_each_with_boxes_near({from, to, 0}, [&](const BodyMotion& motion) {
        const Body body = motion.at(fraction);
        for (std::size_t index = 0; index < body.rig().boxes.size(); ++index) {
            const auto hit = raycast(ray, body.box(index));
            if (!hit) continue;
            const PartImpact impact{{fraction, hit->point, hit->normal}, static_cast<std::uint8_t>(index)};
            const Hit stop = step.box_hit(body, impact, hit->distance);
            if (!first || order_of(stop) < order_of(*first)) first = stop;
        }
    });
    return first;
}

}  // namespace

bool is_in_sight(const Step& step, const Vec3& viewer, const SurfacePoint& spot) {
    if (spot.distance_m == 0) return true;
    return !step.game().level.blocks(viewer, spot.impact.point) &&
           !box_between(step, spot.impact.fraction, viewer, spot.impact.point);
}

std::optional<Hit> obstacle_between(const Step& step, double fraction, const Vec3& from, const Vec3& to) {
    const auto wall = step.game().level.cast(ray_between(from, to));
    if (auto box = box_between(step, fraction, from, wall ? wall->point : to)) return box;
    if (!wall) return std::nullopt;
    return step.level_hit({fraction, wall->point, wall->normal}, wall->material, wall->distance);
}

SurfacePoint nearest_point(const Capsule& capsule, std::size_t index, double fraction, const Vec3& viewer) {
    const Separation found = separation(Capsule{viewer, viewer, 0}, capsule);
    const Vec3& point = found.touching() ? viewer : found.point;
    return {{{fraction, point, found.normal}, static_cast<std::uint8_t>(index)},
            std::max(found.distance, 0.0)};
}

std::optional<SurfacePoint> nearest_in_sight(const Step& step, double fraction, const Body& body,
                                             const Vec3& viewer, double range_m,
                                             FunctionRef<bool(const Capsule&)> wanted) {
    FixedVector<SurfacePoint, 3 * max_capsules_per_rig> spots;
    for (std::size_t index = 0; index < body.rig().capsules.size(); ++index) {
        if ((body.rig().capsules[index].layers & step.weapon().layers) == 0) continue;
        const Capsule capsule = body.capsule(index);
        if (!wanted(capsule)) continue;
        const auto add = [&](const Vec3& a, const Vec3& b) {
            const SurfacePoint spot = nearest_point({a, b, capsule.radius}, index, fraction, viewer);
            if (spot.distance_m <= range_m) spots.push_back(spot);
        };
        add(capsule.a, capsule.b);
        if (capsule.a == capsule.b) continue;
        add(capsule.a, capsule.a);
        add(capsule.b, capsule.b);
    }
    // The nearest is usually in sight, so picking them one by one beats sorting.
    while (!spots.empty()) {
        const SurfacePoint* nearest = std::min_element(
            spots.begin(), spots.end(),
            [](const SurfacePoint& a, const SurfacePoint& b) { return a.distance_m < b.distance_m; });
        if (is_in_sight(step, viewer, *nearest)) return *nearest;
        spots.erase(nearest);
    }
    return std::nullopt;
}

}  // namespace hantei::live
