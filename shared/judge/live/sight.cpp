#include "shared/judge/live/sight.hpp"

#include "shared/geometry/raycast.hpp"

namespace hantei::live {
namespace {

/// A line to a solid part stops this short of it, so that neither the part nor one that is flush with it
/// hides the point.
constexpr double standoff_m = 0.001;

/// Replaces `first` with the ray's hit on one of the body's solid parts, if that comes before it.
void meet_solids(const Step& step, double fraction, const Ray& ray, const Body& body, bool with_boxes,
                 std::optional<Hit>& first) {
    body.for_each_solid(step.weapon().layers, [&](std::uint8_t part, const auto& shape) {
        const auto hit = with_boxes || !is_box(part) ? raycast(ray, shape) : std::nullopt;
        // Armour does not smother what starts inside it, such as a fire that its wearer carries.
        if (!hit || (hit->distance == 0 && !is_box(part))) return;
        const Hit stop = step.part_hit(body, {{fraction, hit->point, hit->normal}, part}, hit->distance);
        if (!first || order_of(stop) < order_of(*first)) first = stop;
    });
}

std::optional<Hit> solid_between(const Step& step, double fraction, const Vec3& from, const Vec3& to,
                                 EntityId except) {
    std::optional<Hit> first;
    step.for_each_with_solids_near({from, to, 0}, [&](const BodyMotion& motion) {
        if (motion.state().entity == except) return;
        meet_solids(step, fraction, ray_between(from, to), motion.at(fraction),
                    step.tests_boxes(motion.rig(), motion.state()), first);
    });
    return first;
}

}  // namespace

bool is_in_sight(const Step& step, const Vec3& viewer, const Body& body, const SurfacePoint& spot) {
    if (spot.distance_m == 0) return true;
    const auto& [fraction, point, normal] = static_cast<const Impact&>(spot.impact);
    const bool is_solid = part_of(body.rig(), spot.impact.part).is_solid();
    if (is_solid && spot.distance_m <= standoff_m) return true;
    const Vec3 end = is_solid ? lerp(point, viewer, standoff_m / spot.distance_m) : point;
    if (step.game().level.blocks(viewer, end)) return false;
    if (!step.history().has_solids()) return true;
    std::optional<Hit> own;
    meet_solids(step, fraction, ray_between(viewer, end), body, step.tests_own_boxes(body), own);
    return !own && !solid_between(step, fraction, viewer, end, body.state().entity);
}

std::optional<Hit> obstacle_between(const Step& step, double fraction, const Vec3& from, const Vec3& to) {
    const auto wall = step.game().level.cast(ray_between(from, to));
    if (auto solid = solid_between(step, fraction, from, wall ? wall->point : to, EntityId::none))
        return solid;
    if (!wall) return std::nullopt;
    return step.level_hit({fraction, wall->point, wall->normal}, wall->material, wall->distance);
}

}  // namespace hantei::live
