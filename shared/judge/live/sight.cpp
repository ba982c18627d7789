#include "shared/judge/live/sight.hpp"

#include "shared/geometry/raycast.hpp"

namespace hantei::live {
namespace {

/// A line to a solid part stops this short of it, so that neither the part nor one that is flush with it
/// hides the point.
constexpr double standoff_m = 0.001;

/// Replaces `first` with the ray's hit on one of the body's solid parts, if that comes before it.
void meet_solids(const Step& step, double fraction, const Ray& ray, const Body& body, bool with_armour,
                 bool with_boxes, std::optional<Hit>& first) {
    body.for_each_solid(step.weapon().layers, [&](std::uint8_t part, const auto& shape) {
        const auto hit = (is_box(part) ? with_boxes : with_armour) ? raycast(ray, shape) : std::nullopt;
        // Armour does not smother what starts inside it, such as a fire that its wearer carries. Nor does a
        // barrel smother its own explosion.
        if (!hit || (hit->distance == 0 &&
                     (!is_box(part) || std::holds_alternative<ExplosionWeapon>(step.weapon().kind))))
            return;
        const Hit stop = step.part_hit(body, {{fraction, hit->point, hit->normal}, part}, hit->distance);
        if (!first || order_of(stop) < order_of(*first)) first = stop;
    });
}

std::optional<Hit> solid_between(const Step& step, double fraction, const Vec3& from, const Vec3& to,
                                 EntityId except, bool with_shields = true) {
    std::optional<Hit> first;
    step.for_each_with_solids_near({from, to, 0}, [&](const BodyMotion& motion) {
        if (motion.state().entity == except || (!with_shields && is_shield(motion.at(0)))) return;
        meet_solids(step, fraction, ray_between(from, to), motion.at(fraction),
                    step.tests_capsules(motion.state(), {step.game()}),
                    step.tests_boxes(motion.rig(), motion.state()), first);
    });
    return first;
}

/// The point `kerb_m` above the ground beneath the viewer, or under a lower ceiling. Nothing if the viewer is
/// no lower than that.
std::optional<Vec3> over_kerbs(const Step& step, double fraction, const Vec3& viewer) {
    const Level& level = step.game().level;
    const auto ground = level.cast({viewer, {0, -1, 0}, kerb_m});
    if (!ground || ground->distance == 0) return std::nullopt;
    const double wanted_m = kerb_m - ground->distance;
    const auto ceiling = level.cast({viewer, {0, 1, 0}, wanted_m + standoff_m});
    const Vec3 raised = viewer + Vec3(0, ceiling ? ceiling->distance - standoff_m : wanted_m, 0);
    if (raised.y <= viewer.y || solid_between(step, fraction, viewer, raised, EntityId::none))
        return std::nullopt;
    return raised;
}

bool has_line_to(const Step& step, const Vec3& viewer, const Body& body, const SurfacePoint& spot) {
    const auto& [fraction, point, normal] = static_cast<const Impact&>(spot.impact);
    const bool is_solid = part_of(body.rig(), spot.impact.part).is_solid();
    const double distance_m = length(point - viewer);
    if (is_solid && distance_m <= standoff_m) return true;
    const Vec3 end = is_solid ? lerp(point, viewer, standoff_m / distance_m) : point;
    if (step.game().level.blocks(viewer, end)) return false;
    if (!step.history().has_solids()) return true;
    std::optional<Hit> own;
    meet_solids(step, fraction, ray_between(viewer, end), body, true, step.tests_own_boxes(body), own);
    return !own && !solid_between(step, fraction, viewer, end, body.state().entity);
}

}  // namespace

bool is_in_sight(const Step& step, const Vec3& viewer, const Body& body, const SurfacePoint& spot) {
    if (spot.distance_m == 0 || has_line_to(step, viewer, body, spot)) return true;
    const auto raised = over_kerbs(step, spot.impact.fraction, viewer);
    return raised && has_line_to(step, *raised, body, spot);
}

std::optional<Hit> obstacle_between(const Step& step, double fraction, const Vec3& from, const Vec3& to,
                                    bool with_shields) {
    const auto wall = step.game().level.cast(ray_between(from, to));
    if (auto solid =
            solid_between(step, fraction, from, wall ? wall->point : to, EntityId::none, with_shields))
        return solid;
    if (!wall) return std::nullopt;
    return step.level_hit({fraction, wall->point, wall->normal}, wall->material, wall->distance);
}

}  // namespace hantei::live
