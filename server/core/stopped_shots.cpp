#include "server/core/stopped_shots.hpp"

#include "shared/geometry/segment.hpp"
#include "shared/judge/ignored.hpp"

namespace hantei {
namespace {

/// A body that the line passes no more than this far beyond the obstacle is level with it, in metres.
constexpr double level_with_m = 0.5;

struct Pass {
    double gap_m = INFINITY, out_m = 0;
};

/// Where the ray comes nearest to these capsules of the body.
Pass nearest_pass(const Ray& ray, const Body& body, const PartBits& capsules) {
    const Ray local = body.to_local(ray);
    const Segment line{local.origin, local.at(ray.length)};
    Pass nearest;
    for (const std::uint8_t index : capsules) {
        const Capsule capsule = body.local_capsule(index);
        const ClosestPoints closest = closest_points(line, {capsule.a, capsule.b});
        if (const double gap_m = length(closest.offset) - capsule.radius; gap_m < nearest.gap_m)
            nearest = {gap_m, closest.first * ray.length};
    }
    return nearest;
}

}  // namespace

std::optional<StoppedShot> StoppedShots::take(const Verdict& verdict, const Game& game,
                                              const History& history) {
    const VerdictHead& head = verdict.head;
    const Weapon& weapon = game.weapons[head.weapon];
    const auto* hitscan = std::get_if<RayWeapon>(&weapon.kind);
    if (hitscan == nullptr) return std::nullopt;
    if (verdict.launch) {
        origin_ = verdict.launch->origin;
        stops_.clear();
    }
    for (const RuledContact& ruled : verdict.contacts) {
        if (ruled.contact.kind == ContactKind::stopped) stops_.push_back(ruled.contact.point);
    }
    if (head.outcome != Outcome::blocked || (head.reason != Reason::wall && head.reason != Reason::blocker))
        return std::nullopt;

    const auto view = history.snapshot_view(head.used);
    const PoseHead* shooter = history.newest_head(head.attacker);
    if (!view) return StoppedShot::blocked;
    const Ignored ignored(
        {.entity = head.attacker, .team = shooter != nullptr ? shooter->team : std::uint8_t{0}}, weapon,
        game.rules);
    const Vec3 origin = decode(origin_);
    StoppedShot found = StoppedShot::miss;
    for (const FixedPoint& stop : stops_) {
        const double stop_m = length(decode(stop) - origin);
        if (stop_m == 0) return StoppedShot::blocked;
        const Ray ray{origin, (decode(stop) - origin) / stop_m, std::max(hitscan->range_m, stop_m)};
        const auto test = [&](const Candidate& near) {
            if (found == StoppedShot::near_miss || ignored.capsules(near.state(), *view, history))
                return HUGE_VAL;
            const Pass pass = nearest_pass(ray, near.body(), near.capsules - near.bounds.armour);
            if (pass.gap_m - hitscan->radius_m > near_miss_m) return HUGE_VAL;
            const bool has_passed = pass.gap_m > hitscan->radius_m && pass.out_m < stop_m + level_with_m;
            found = has_passed ? StoppedShot::near_miss : StoppedShot::blocked;
            return HUGE_VAL;
        };
        const Beam beam(ray, near_miss_m + hitscan->radius_m);
        history.for_each_body_along(beam, weapon.layers, *view, head.attacker, test);
        if (!history.props().empty())
            history.for_each_prop_along(beam, weapon.layers, *view, head.attacker, HUGE_VAL, test);
        if (found == StoppedShot::near_miss) break;
    }
    return found;
}

}  // namespace hantei
