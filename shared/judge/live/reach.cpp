#include "shared/judge/live/reach.hpp"

#include "shared/geometry/box_overlap.hpp"
#include "shared/geometry/raycast.hpp"

namespace hantei::live {
namespace {

using Candidates = FixedVector<SurfacePoint, 3 * max_parts_per_rig>;

bool overlaps(const OrientedBox& shape, const OrientedBox& part) {
    return boxes_overlap(shape, part, touch_gap_m);
}

template <typename Shape, typename Part>
bool overlaps(const Shape& shape, const Part& part) {
    return separation_of(shape, part).distance <= touch_gap_m;
}

template <typename Part>
bool is_in(const Area& area, const Part& part) {
    return area.shape == nullptr ||
           std::visit([&](const auto& shape) { return overlaps(shape, part); }, *area.shape);
}

void add_points(const Area& area, std::uint8_t part, const Capsule& capsule, Candidates& spots) {
    if (!is_in(area, capsule)) return;
    const auto add = [&](const Vec3& a, const Vec3& b) {
        const SurfacePoint spot =
            nearest_point(Capsule{a, b, capsule.radius}, part, area.fraction, area.centre);
        if (spot.distance_m <= area.range_m) spots.push_back(spot);
    };
    add(capsule.a, capsule.b);
    if (capsule.a == capsule.b) return;
    add(capsule.a, capsule.a);
    add(capsule.b, capsule.b);
}

/// A box's nearest point, and where lines to its centre and to just under its top enter it.
void add_points(const Area& area, std::uint8_t part, const OrientedBox& box, Candidates& spots) {
    const SurfacePoint nearest = nearest_point(box, part, area.fraction, area.centre);
    if (nearest.distance_m > area.range_m || !is_in(area, box)) return;
    spots.push_back(nearest);
    const auto top =
        raycast(Ray{box.centre + Vec3(0, 2 * length(box.half_size), 0), {0, -1, 0}, HUGE_VAL}, box);
    for (const Vec3& inside : {box.centre, top ? lerp(box.centre, top->point, 0.9) : box.centre}) {
        const auto hit = raycast(ray_between(area.centre, inside), box);
        if (hit && hit->distance <= area.range_m)
            spots.push_back({{{area.fraction, hit->point, hit->normal}, part}, hit->distance});
    }
}

Candidates soft_candidates(const Step& step, const Area& area, const Body& body) {
    Candidates spots;
    for (const std::uint8_t index : body.soft_capsules(step.weapon().layers)) {
        add_points(area, index, body.capsule(index), spots);
    }
    return spots;
}

template <typename IsVisible>
SurfacePoints pick(Candidates& spots, const Rig& rig, Reports reports, const IsVisible& is_visible) {
    SurfacePoints picked;
    // The nearest is usually in sight, so picking them one by one beats sorting.
    while (!spots.empty()) {
        const SurfacePoint* nearest = std::ranges::min_element(spots, {}, &SurfacePoint::distance_m);
        if (!is_visible(*nearest)) {
            spots.erase(nearest);
            continue;
        }
        picked.push_back(*nearest);
        if (reports == Reports::body) break;
        const auto key_of = [&](const SurfacePoint& spot) {
            return reports == Reports::part ? spot.impact.part : part_of(rig, spot.impact.part).group;
        };
        const auto is_done = [&](const SurfacePoint& spot) { return key_of(spot) == key_of(picked.back()); };
        spots.truncate(std::remove_if(spots.begin(), spots.end(), is_done) - spots.begin());
    }
    return picked;
}

SurfacePoints pick_in_sight(const Step& step, const Area& area, const Body& body, Candidates& spots) {
    return pick(spots, body.rig(), area.reports,
                [&](const SurfacePoint& spot) { return is_in_sight(step, area.centre, body, spot); });
}

}  // namespace

SurfacePoints soft_parts_reached(const Step& step, const Area& area, const Body& body) {
    Candidates spots = soft_candidates(step, area, body);
    return pick_in_sight(step, area, body, spots);
}

SurfacePoints solid_parts_reached(const Step& step, const Area& area, const Body& body) {
    Candidates spots;
    body.for_each_solid(step.weapon().layers,
                        [&](std::uint8_t part, const auto& shape) { add_points(area, part, shape, spots); });
    return pick_in_sight(step, area, body, spots);
}

SurfacePoints soft_parts_of(const Step& step, const Area& area, const Body& body) {
    Candidates spots = soft_candidates(step, area, body);
    return pick(spots, body.rig(), area.reports, [](const SurfacePoint&) { return true; });
}

PartHits hits_on(const Step& step, const HitRules& rules, const Body& body, const SurfacePoints& spots,
                 bool has_distance) {
    PartHits hits;
    for (const SurfacePoint& spot : spots) {
        hits.push_back(step.part_hit(body, spot.impact, has_distance ? spot.distance_m : 0));
    }
    if (hits.size() > 1 && !hits.front().crossing.is_obstacle()) share_damage(rules, hits);
    return hits;
}

}  // namespace hantei::live
