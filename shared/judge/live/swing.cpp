#include "shared/judge/live/swing.hpp"

#include <numbers>

#include "shared/judge/live/heading.hpp"
#include "shared/judge/live/sight.hpp"
#include "shared/world/insert_sorted.hpp"

namespace hantei::live {
namespace {

/// The blade during one step.
struct BladeSweep {
    const MeleeWeapon& weapon;
    const BladePose &from, &to;
    SinCos roll;
    double from_degrees, to_degrees;

    [[nodiscard]] Vec3 origin_at(double fraction) const { return lerp(from.origin, to.origin, fraction); }

    [[nodiscard]] Capsule at(double fraction) const {
        const Quat &a = from.rotation, &b = to.rotation;
        const auto blend = [fraction](double first, double last) {
            return first + (last - first) * fraction;
        };
        const Basis aim = basis_of({blend(a.x, b.x), blend(a.y, b.y), blend(a.z, b.z), blend(a.w, b.w)});
        const SinCos angle = sin_cos_degrees(blend(from_degrees, to_degrees));
        const Vec3 along = aim.to_world({angle.sin * roll.cos, angle.sin * roll.sin, angle.cos});
        const Vec3 origin = origin_at(fraction);
        return {origin + along * weapon.hilt_m, origin + along * weapon.tip_m,
                std::max(weapon.radius_m, min_swept_radius_m)};
    }

    [[nodiscard]] double arc_radians() const {
        return std::abs(to_degrees - from_degrees) * (std::numbers::pi / 180);
    }
    /// The top speed of any point of the blade, in metres per step.
    [[nodiscard]] double travel_m() const {
        const double turn = peak_angular_speed(from.rotation, to.rotation);
        return length(to.origin - from.origin) + (turn + arc_radians()) * weapon.tip_m;
    }
    [[nodiscard]] double max_accel_m() const {
        const double turn = peak_angular_speed(from.rotation, to.rotation),
                     slide_m = arc_radians() * weapon.tip_m;
        return arc_radians() * slide_m + turn_accel_m(turn, weapon.tip_m, slide_m);
    }
    [[nodiscard]] double reach_to(const Impact& impact) const {
        return length(impact.point - origin_at(impact.fraction));
    }
};

/// Conservative advancement against the level. It is not convex, so the bound is the blade's top speed in any
/// direction.
template <typename Blade>
std::optional<Hit> first_wall(const Step& step, const BladeSweep& swing, const Blade& blade) {
    const Level& level = step.game().level;
    const double travel_m = swing.travel_m() + touch_gap_m;
    const auto impact = time_of_impact(1, [&](double fraction) -> Clearance {
        const auto wall = level.nearest(blade.at(fraction), travel_m);
        if (!wall) return {{travel_m + sweep_slack_m, Vec3(0), Vec3(0)}, 2};
        return {*wall, (wall->distance + sweep_slack_m) / travel_m};
    });
    if (!impact) return std::nullopt;
    const auto wall = level.nearest(blade.at(impact->fraction), travel_m);
    return step.level_hit(*impact, wall ? wall->material : no_index, swing.reach_to(*impact));
}

bool is_blocking(const PoseHead& state) {
    return (state.flags & pose_flags::blocking) != 0;
}

/// Whether a body faces `origin` within the weapon's guard angle. The angle is taken about the body's own up
/// axis, so the origin's height plays no part.
bool faces(const Vec3& position, const Basis& axes, const Vec3& origin, const MeleeWeapon& weapon) {
    const Vec3 local = axes.to_local(origin - position);
    return local.z >= sin_cos_degrees(weapon.guard_degrees).cos * length({local.x, 0, local.z});
}

/// Whether a snapshot within `parry_hold` after the contact shows the victim guarding.
bool parries(const Step& step, const BladeSweep& swing, const PoseHead& victim, double fraction) {
    const History& history = step.history();
    const MatchTime contact = step.time_at(fraction);
    const Tick last = (contact + step.game().rules.time.tick_rate.duration(swing.weapon.parry_hold)).tick();
    for (Tick tick = snapshot_from(contact, history); tick <= last;
         tick = tick + history.shape().snapshot_interval) {
        const auto sample = history.sample(tick, victim.entity);
        if (!sample || sample->head.life != victim.life || !is_blocking(sample->head)) continue;
        const Basis axes = basis_of(decode(sample->head.rotation));
        if (faces(decode(sample->head.position), axes, swing.origin_at(fraction), swing.weapon)) return true;
    }
    return false;
}

Reason defence(const Step& step, const BladeSweep& swing, const Body& body, double fraction) {
    if (is_blocking(body.state())) {
        const bool guards = faces(body.position(), body.axes(), swing.origin_at(fraction), swing.weapon);
        return guards ? Reason::guard : Reason::none;
    }
    const bool may_parry = swing.weapon.parry_hold > Millis{0};
    return may_parry && parries(step, swing, body.state(), fraction) ? Reason::parry : Reason::none;
}

Hit body_hit(const Step& step, const BladeSweep& swing, const Body& body, const PartImpact& impact) {
    // The blade starts at its hilt, so a wall can lie between it and the hand.
    const auto wall = obstacle_between(step, impact.fraction, swing.origin_at(impact.fraction), impact.point);
    const bool is_own_armour =
        wall && wall->target.entity == body.state().entity && !is_box(wall->crossing.part);
    if (wall && !is_own_armour) return *wall;
    Hit hit = wall ? *wall : step.part_hit(body, impact, swing.reach_to(impact));
    hit.defence = defence(step, swing, body, impact.fraction);
    return hit;
}

/// A total order on the hits that stop a blade. One wall can hide two victims at the same time and distance,
/// and the order in which they are visited must not choose the point that is reported.
auto stop_order(const Hit& stop) {
    const Crossing& at = stop.crossing;
    return std::tuple_cat(order_of(stop), std::tuple(at.point.x, at.point.y, at.point.z, at.normal.x,
                                                     at.normal.y, at.normal.z, at.material));
}

BladePose blade_pose_of(const Aim& aim) {
    return {decode(aim.origin), rotation_toward(decode(aim.direction))};
}

}  // namespace

Swing::Swing(const Aim& aim, const MeleeWeapon& weapon, double play_rate, TickRate rate)
    : last_pose_(blade_pose_of(aim)),
      pose_(last_pose_),
      next_pose_(pose_),
      last_degrees_(weapon.from_degrees),
      degrees_(last_degrees_),
      roll_(sin_cos_degrees(weapon.roll_degrees)),
      duration_{std::max<std::int64_t>(
          round_to<std::int64_t>(static_cast<double>(rate.duration(weapon.duration).fractions) / play_rate),
          1)} {}

void Swing::steer(const Aim& aim) {
    next_pose_ = blade_pose_of(aim);
    // Of the two quaternions for the new aim, the nearer one turns the shorter way.
    const Quat a = pose_.rotation, b = next_pose_.rotation;
    if (a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0) next_pose_.rotation = {-b.x, -b.y, -b.z, -b.w};
}

bool Swing::has_hit(EntityId entity) const {
    const auto last = victims_.begin() + static_cast<std::ptrdiff_t>(victim_count_);
    return std::find(victims_.begin(), last, entity) != last;
}

double Swing::degrees_at(Duration elapsed, const MeleeWeapon& weapon) const {
    const double fraction = static_cast<double>(elapsed.fractions) / static_cast<double>(duration_.fractions);
    return weapon.from_degrees + (weapon.to_degrees - weapon.from_degrees) * fraction;
}

void Swing::outline(const Step& step, AttackShapeVisitor visit) const {
    visit(blade_at(1, *std::get_if<MeleeWeapon>(&step.weapon().kind)));
}

Capsule Swing::blade_at(double fraction, const MeleeWeapon& weapon) const {
    return BladeSweep{weapon, last_pose_, pose_, roll_, last_degrees_, degrees_}.at(fraction);
}

std::optional<Reason> Swing::advance(const Step& step, Contacts& out) {
    const auto& weapon = *std::get_if<MeleeWeapon>(&step.weapon().kind);
    const BladeSweep swing{
        weapon, pose_, next_pose_, roll_, degrees_at(step.start(), weapon), degrees_at(step.end(), weapon)};
    const auto blade = make_path(swing.max_accel_m(), [&](double fraction) { return swing.at(fraction); });

    std::optional<Hit> stop = first_wall(step, swing, blade);
    FixedVector<Hit, max_victims> cuts;
    const auto consider = [&](const Hit& hit) {
        if (!hit.crossing.is_obstacle() && step.rules().blocked_by(hit.target, hit.defence) == Reason::none) {
            insert_sorted(cuts, hit, order_of);
        } else if (!stop || stop_order(hit) < stop_order(*stop)) {
            stop = hit;
        }
    };
    step.sweep_bodies(
        blade, [&](EntityId entity) { return !has_hit(entity); },
        [&](const Body& body, const PartImpact& impact) { consider(body_hit(step, swing, body, impact)); },
        [&](const Body& body, const PartImpact& impact) {
            consider(step.part_hit(body, impact, swing.reach_to(impact)));
        });
    last_pose_ = std::exchange(pose_, next_pose_);
    last_degrees_ = swing.from_degrees;
    degrees_ = swing.to_degrees;

    cuts.truncate(max_victims - victim_count_);
    HitResolver resolver(step.rules(), out);
    for (const Hit& cut : cuts) {
        if (stop && order_of(*stop) < order_of(cut)) break;
        victims_[victim_count_++] = cut.target.entity;
        resolver.add(cut);
    }
    if (stop) resolver.add(*stop);
    return resolver.ending();
}

}  // namespace hantei::live
