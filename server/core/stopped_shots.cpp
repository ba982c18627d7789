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

/// Where the ray comes nearest to the body's soft capsules.
Pass nearest_pass(const Ray& ray, const Body& body, LayerMask layers) {
    const Ray local = body.to_local(ray);
    const Segment line{local.origin, local.at(ray.length)};
    Pass nearest;
    for (const std::uint8_t index : body.soft_capsules(layers)) {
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
        history.for_each_body_near(ray, near_miss_m, *view, [&](const Body& body) {
            if (found == StoppedShot::near_miss || ignored.capsules(body.state(), *view, history)) return;
            const Pass pass = nearest_pass(ray, body, weapon.layers);
            if (pass.gap_m - hitscan->radius_m > near_miss_m) return;
            const bool has_passed = pass.gap_m > hitscan->radius_m && pass.out_m < stop_m + level_with_m;
            found = has_passed ? StoppedShot::near_miss : StoppedShot::blocked;
        });
        if (found == StoppedShot::near_miss) break;
    }
    return found;
}

}  // namespace hantei
