#include "shared/judge/live/projectile.hpp"

#include "shared/judge/damage.hpp"
#include "shared/judge/live/explosion.hpp"

namespace hantei::live {
namespace {

/// Against the level the parabola is a few chords, each at most this far from it.
constexpr double max_sag_m = 0.0001;

/// What ends a flight, and where the sphere's centre is then.
struct Impact {
    Meeting meeting;
    Touch centre;
};

/// The flight during one step.
struct Arc {
    Vec3 from, to;
    /// The acceleration along -Y, in metres per step squared.
    double drop_m;
    double radius_m;
    double flown_before_m;

    [[nodiscard]] Vec3 at(double share) const {
        return lerp(from, to, share) + Vec3(0, drop_m * share * (1 - share) / 2, 0);
    }
    [[nodiscard]] double flown_m(double share) const { return flown_before_m + length(at(share) - from); }
};

std::optional<Impact> first_wall(const Step& step, const Arc& arc) {
    const int chords = 1 + static_cast<int>(std::sqrt(std::abs(arc.drop_m) / (8 * max_sag_m)));
    for (int chord = 0; chord < chords; ++chord) {
        const Ray ray = ray_between(arc.at(1.0 * chord / chords), arc.at((chord + 1.0) / chords));
        const auto hit = step.game().level.cast(ray, arc.radius_m);
        if (!hit) continue;
        const double share = (chord + (hit->distance > 0 ? hit->distance / ray.length : 0)) / chords;
        return Impact{step.stop_on_wall({share, hit->point, hit->normal}, hit->material, arc.flown_m(share)),
                      {share, ray.at(hit->distance), hit->normal}};
    }
    return std::nullopt;
}

Meeting meet_body(const Step& step, const Body& body, const PartTouch& touch, double flown_m) {
    if ((body.state().flags & pose_flags::invulnerable) != 0) {
        return step.stop_on_body(Reason::invulnerable, body, touch, flown_m);
    }
    const double damage = step.weapon().damage * share_at(step.weapon().falloff, flown_m);
    return {step.hit(ContactKind::hit, body, touch, flown_m, damage)};
}

std::optional<Impact> first_impact(const Step& step, const Arc& arc) {
    std::optional<Impact> first = first_wall(step, arc);
    const auto consider = [&](const Meeting& meeting, const Touch& touch) {
        const auto order = [](const Meeting& of, double share) {
            return std::tuple(share, of.contact.entity, of.contact.capsule);
        };
        if (first && order(first->meeting, first->centre.share) <= order(meeting, touch.share)) return;
        first = Impact{meeting, {touch.share, arc.at(touch.share), touch.normal}};
    };
    const auto sphere = make_path(std::abs(arc.drop_m), [&](double share) {
        return as_capsule({arc.at(share), arc.radius_m});
    });
    step.sweep_bodies(
        sphere, [](EntityId) { return true; },
        [&](const Body& body, const PartTouch& touch) {
            consider(meet_body(step, body, touch, arc.flown_m(touch.share)), touch);
        },
        [&](const Body& body, const PartTouch& touch) {
            consider(step.stop_on_box(body, touch, arc.flown_m(touch.share)), touch);
        });
    return first;
}

}  // namespace

Projectile::Projectile(const Aim& aim, const ProjectileWeapon& weapon, Duration lag, TickRate rate)
    : origin_(decode(aim.origin)),
      velocity_(decode(aim.direction) * weapon.speed_mps),
      lifetime_(rate.duration(weapon.lifetime)),
      lag_(weapon.catch_up ? std::clamp(lag, Duration{}, lifetime_) : Duration{}) {}

double Projectile::flight_s(Duration elapsed, TickRate rate) const {
    // It flies at half speed until it is where a launch in the present would have put it.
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

    if (const auto impact = first_impact(step, arc)) {
        out.push_back(impact->meeting.contact);
        if (weapon.explosion) {
            explode(step, *weapon.explosion, impact->centre, arc.flown_m(impact->centre.share), out);
        }
        return impact->meeting.reason;
    }
    flown_m_ = arc.flown_m(1);
    if (weapon.explosion && step.end() == duration()) {
        explode(step, *weapon.explosion, {1, arc.to, {0, 1, 0}}, flown_m_, out);
    }
    return std::nullopt;
}

}  // namespace hantei::live
