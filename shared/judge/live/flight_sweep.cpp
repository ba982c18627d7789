#include "shared/judge/live/flight_sweep.hpp"

#include "shared/geometry/backdrop.hpp"
#include "shared/judge/launch.hpp"
#include "shared/judge/live/reach.hpp"

namespace hantei::live {
namespace {

/// Against the level, an arc is approximated by chords that are at most this far from it.
constexpr double max_sag_m = 0.0001;

auto sphere_along(const Arc& arc, double radius_m) {
    return make_path(length(arc.bend()), [&arc, radius_m](double along) {
        return as_capsule({arc.at(along), radius_m});
    });
}

/// The velocity as the arc begins, relative to the body's root, in metres per arc.
Vec3 heading(const Arc& arc, const BodyMotion& motion) {
    return arc.from.velocity * arc.seconds - motion.travel();
}

std::optional<Touch> first_wall(const Step& step, const Leg& leg, double from, const Backdrop& backdrop) {
    const Arc& arc = leg.arc;
    const Level& level = step.game().level;
    // Drag acts along the path and does not bend it, so only gravity's share counts.
    const double drop_m =
        std::abs(std::get<ProjectileWeapon>(step.weapon().kind).gravity_mps2) * arc.seconds * arc.seconds;
    const int chords = 1 + static_cast<int>(std::sqrt(drop_m / (8 * max_sag_m)));
    for (int chord = 0; chord < chords && from < 1; ++chord) {
        const double start = std::max(1.0 * chord / chords, from), end = (chord + 1.0) / chords;
        if (start >= end) continue;
        const Ray ray = ray_between(arc.at(start), arc.at(end));
        const auto hit = level.cast(ray, leg.radius_m, backdrop, min_swept_radius_m);
        if (!hit) continue;
        const Vec3 centre = ray.at(hit->distance);
        const double guess = start + (end - start) * (hit->distance > 0 ? hit->distance / ray.length : 0);
        const double along = std::clamp(arc.fraction_at(centre, ray.direction, guess), start, end);
        const Impact impact{leg.step_fraction(along), hit->point, hit->normal};
        return Touch{step.level_hit(impact, hit->material, leg.flown_m + arc.distance_to(along)), along,
                     centre, hit->point, hit->normal};
    }
    return std::nullopt;
}

Backdrop backdrop_at_start(const Step& step, const Leg& leg) {
    const Sphere start{leg.arc.from.position, leg.radius_m};
    return backdrop_of(start, leg.arc.from.velocity, step.game().level, [&](BoxVisitor visit) {
        step.for_each_with_solids_near(as_capsule(start), [&](const BodyMotion& whole) {
            if (!step.tests_boxes(whole.rig(), whole.state())) return;
            const BodyMotion motion = whole.during(leg.first, leg.last);
            for (const std::uint8_t index : motion.at(0).boxes()) {
                visit(motion.at(0).box(index), heading(leg.arc, motion));
            }
        });
    });
}

}  // namespace

std::optional<Touch> first_touch(const Step& step, const Leg& leg, const Cleared& cleared, bool& is_leaving) {
    const Arc& arc = leg.arc;
    const bool may_leave = is_leaving;
    const Backdrop backdrop = may_leave ? backdrop_at_start(step, leg) : Backdrop{};
    is_leaving = !backdrop.empty();
    std::optional<Touch> first =
        first_wall(step, leg, arc.fraction_after(cleared.level_until_m - leg.flown_m), backdrop);

    const auto thick = sphere_along(arc, leg.radius_m), thin = sphere_along(arc, min_swept_radius_m);
    const auto wanted = [&](const Rig& rig, const PoseHead& body) {
        return step.tests_capsules(body) || step.tests_boxes(rig, body);
    };
    step.for_each_near(envelope(thick), wanted, [&](const BodyMotion& whole) {
        const BodyMotion motion = whole.during(leg.first, leg.last);
        const auto consider = [&](std::optional<PartImpact> impact) {
            if (!impact) return;
            const double along = impact->fraction;
            if (first && std::tuple(first->along, first->hit.target.entity, first->hit.crossing.part) <=
                             std::tuple(along, motion.state().entity, impact->part))
                return;
            impact->fraction = leg.step_fraction(along);
            first = Touch{step.part_hit(motion.at(along), *impact, leg.flown_m + arc.distance_to(along)),
                          along, arc.at(along), impact->point, impact->normal};
        };
        const LayerMask layers = step.weapon().layers;
        const PartBits skipped = cleared.parts_of(motion.at(0));
        if (step.tests_capsules(motion.state())) {
            const bool leaves =
                may_leave && hantei::is_leaving(motion.at(0), layers, {arc.from.position, leg.radius_m},
                                                heading(arc, motion));
            is_leaving = is_leaving || leaves;
            consider(motion.sweep_capsules(leaves ? thin : thick, layers, skipped));
        }
        if (step.tests_boxes(motion.rig(), motion.state())) {
            consider(motion.sweep_boxes(
                [&](const OrientedBox& box) { return is_behind(backdrop, box) ? thin : thick; }, skipped));
        }
    });
    return first;
}

std::optional<double> first_trip(const Step& step, const Leg& leg, const Trigger& trigger, double horizon) {
    const auto sensor = sphere_along(leg.arc, trigger.radius_m);
    const auto wanted = [&](const Rig& rig, const PoseHead& body) {
        return !rig.is_prop && step.tests_capsules(body);
    };
    std::optional<double> first;
    step.for_each_near(envelope(sensor), wanted, [&](const BodyMotion& whole) {
        const BodyMotion motion = whole.during(leg.first, leg.last);
        const auto impact = motion.sweep_capsules(sensor, step.weapon().layers, armour_of(motion.rig()));
        if (!impact || impact->fraction > horizon) return;
        // A target that is within the radius but behind cover is looked at again as the arc ends.
        for (const double along : {impact->fraction, horizon}) {
            const Area area{leg.step_fraction(along), leg.arc.at(along), trigger.radius_m + sweep_slack_m,
                            nullptr, Reports::body};
            if (soft_parts_reached(step, area, motion.at(along)).empty()) continue;
            first = std::min(first.value_or(along), along);
            break;
        }
    });
    return first;
}

}  // namespace hantei::live
