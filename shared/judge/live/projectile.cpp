#include "shared/judge/live/projectile.hpp"

#include "shared/geometry/backdrop.hpp"
#include "shared/judge/launch.hpp"
#include "shared/judge/live/blast.hpp"

namespace hantei::live {
namespace {

/// Against the level, the parabola is approximated by chords that are at most this far from it.
constexpr double max_sag_m = 0.0001;

/// What ends a flight, and where the sphere's centre is then.
struct FlightEnd {
    Hit hit;
    Impact centre;
};

/// The flight during one step.
struct Arc {
    Vec3 from, to;
    /// The acceleration along -Y, in metres per step squared.
    double drop_m;
    double radius_m;
    double flown_before_m;

    [[nodiscard]] Vec3 at(double fraction) const {
        return lerp(from, to, fraction) + Vec3(0, drop_m * fraction * (1 - fraction) / 2, 0);
    }
    /// The velocity as the step begins, in metres per step.
    [[nodiscard]] Vec3 heading() const { return to - from + Vec3(0, drop_m / 2, 0); }
    [[nodiscard]] double flown_m(double fraction) const {
        return flown_before_m + length(at(fraction) - from);
    }
};

std::optional<FlightEnd> first_wall(const Step& step, const Arc& arc, const Backdrop& backdrop) {
    const int chords = 1 + static_cast<int>(std::sqrt(std::abs(arc.drop_m) / (8 * max_sag_m)));
    for (int chord = 0; chord < chords; ++chord) {
        const Ray ray = ray_between(arc.at(1.0 * chord / chords), arc.at((chord + 1.0) / chords));
        const auto hit = step.game().level.cast(ray, arc.radius_m, backdrop, min_swept_radius_m);
        if (!hit) continue;
        const double fraction = (chord + (hit->distance > 0 ? hit->distance / ray.length : 0)) / chords;
        return FlightEnd{
            step.level_hit({fraction, hit->point, hit->normal}, hit->material, arc.flown_m(fraction)),
            {fraction, ray.at(hit->distance), hit->normal}};
    }
    return std::nullopt;
}

Backdrop backdrop_at_start(const Step& step, const Arc& arc) {
    const Sphere start{arc.from, arc.radius_m};
    return backdrop_of(start, arc.heading(), step.game().level, [&](BoxVisitor visit) {
        step.for_each_with_solids_near(as_capsule(start), [&](const BodyMotion& motion) {
            if (!step.tests_boxes(motion.rig(), motion.state())) return;
            for (const std::uint8_t index : motion.at(0).boxes()) {
                visit(motion.at(0).box(index), arc.heading() - motion.travel());
            }
        });
    });
}

/// While `is_leaving`, the sphere is thin against what it begins the step overlapping and moves away from.
/// That flag is cleared once there is no such thing.
std::optional<FlightEnd> first_hit(const Step& step, const Arc& arc, bool& is_leaving) {
    const bool may_leave = is_leaving;
    const Backdrop backdrop = may_leave ? backdrop_at_start(step, arc) : Backdrop{};
    is_leaving = !backdrop.empty();
    std::optional<FlightEnd> first = first_wall(step, arc, backdrop);
    const auto consider = [&](const Hit& hit, const Impact& impact) {
        const auto order = [](const Hit& of, double fraction) {
            return std::tuple(fraction, of.target.entity, of.crossing.part);
        };
        if (first && order(first->hit, first->centre.fraction) <= order(hit, impact.fraction)) return;
        first = FlightEnd{hit, {impact.fraction, arc.at(impact.fraction), impact.normal}};
    };
    const auto sphere_of = [&](double radius_m) {
        return make_path(std::abs(arc.drop_m), [&arc, radius_m](double fraction) {
            return as_capsule({arc.at(fraction), radius_m});
        });
    };
    const auto thick = sphere_of(arc.radius_m), thin = sphere_of(min_swept_radius_m);
    const auto wanted = [&](const Rig& rig, const PoseHead& body) {
        return step.tests_capsules(body) || step.tests_boxes(rig, body);
    };
    step.for_each_near(envelope(thick), wanted, [&](const BodyMotion& motion) {
        const LayerMask layers = step.weapon().layers;
        if (step.tests_capsules(motion.state())) {
            const bool leaves =
                may_leave && hantei::is_leaving(motion.at(0), layers, {arc.from, arc.radius_m},
                                                arc.heading() - motion.travel());
            is_leaving = is_leaving || leaves;
            if (const auto impact = motion.sweep_capsules(leaves ? thin : thick, layers))
                consider(step.part_hit(motion.at(impact->fraction), *impact, arc.flown_m(impact->fraction)),
                         *impact);
        }
        if (!step.tests_boxes(motion.rig(), motion.state())) return;
        const auto impact = motion.sweep_boxes(
            [&](const OrientedBox& box) { return is_behind(backdrop, box) ? thin : thick; });
        if (impact)
            consider(step.part_hit(motion.at(impact->fraction), *impact, arc.flown_m(impact->fraction)),
                     *impact);
    });
    return first;
}

}  // namespace

Projectile::Projectile(const Vec3& origin, const Vec3& aim, const ProjectileWeapon& weapon, Duration lag,
                       TickRate rate)
    : origin_(origin),
      velocity_(aim * weapon.speed_mps),
      lifetime_(rate.duration(weapon.lifetime)),
      lag_(weapon.catch_up ? std::clamp(lag, Duration{}, lifetime_) : Duration{}),
      is_leaving_(weapon.radius_m > min_swept_radius_m) {}

double Projectile::flight_s(Duration elapsed, TickRate rate) const {
    // The projectile flies at half speed until it is where a launch in the present would have put it.
    return rate.seconds(elapsed) - std::min(rate.seconds(elapsed) / 2, rate.seconds(lag_));
}

Vec3 Projectile::position(double flown_s, const ProjectileWeapon& weapon) const {
    return origin_ + velocity_ * flown_s - Vec3(0, weapon.gravity_mps2 * flown_s * flown_s / 2, 0);
}

void Projectile::outline(const Step& step, AttackShapeVisitor visit) const {
    const auto& weapon = *std::get_if<ProjectileWeapon>(&step.weapon().kind);
    const double flown_s = flight_s(step.end(), step.game().rules.time.tick_rate);
    visit(as_capsule({position(flown_s, weapon), weapon.radius_m}));
}

std::optional<Reason> Projectile::advance(const Step& step, Contacts& out) {
    const auto& weapon = *std::get_if<ProjectileWeapon>(&step.weapon().kind);
    const TickRate rate = step.game().rules.time.tick_rate;
    const double from_s = flight_s(step.start(), rate), to_s = flight_s(step.end(), rate);
    const Arc arc{position(from_s, weapon), position(to_s, weapon),
                  weapon.gravity_mps2 * (to_s - from_s) * (to_s - from_s),
                  std::max(weapon.radius_m, min_swept_radius_m), flown_m_};

    if (const auto end = first_hit(step, arc, is_leaving_)) {
        HitResolver resolver(step.rules(), out);
        resolver.add(end->hit);
        if (weapon.explosion) {
            explode(step, *weapon.explosion, end->centre, arc.flown_m(end->centre.fraction), out);
        }
        return resolver.ending();
    }
    flown_m_ = arc.flown_m(1);
    if (weapon.explosion && step.end() == duration()) {
        explode(step, *weapon.explosion, {1, arc.to, {0, 1, 0}}, flown_m_, out);
    }
    return std::nullopt;
}

}  // namespace hantei::live
