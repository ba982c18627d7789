#include "shared/judge/live/swing.hpp"

#include <numbers>

#include "shared/judge/live/heading.hpp"
#include "shared/judge/live/ordered.hpp"
#include "shared/judge/live/sight.hpp"

namespace hantei::live {
namespace {

/// The blade during one step.
struct Stroke {
    const MeleeWeapon& weapon;
    const Grip &from, &to;
    SinCos roll;
    double from_degrees, to_degrees;

    [[nodiscard]] Vec3 origin_at(double share) const { return lerp(from.origin, to.origin, share); }

    [[nodiscard]] Capsule at(double share) const {
        const Quat &a = from.rotation, &b = to.rotation;
        const auto blend = [share](double first, double last) { return first + (last - first) * share; };
        const Basis aim = basis_of({blend(a.x, b.x), blend(a.y, b.y), blend(a.z, b.z), blend(a.w, b.w)});
        const SinCos angle = sin_cos_degrees(blend(from_degrees, to_degrees));
        const Vec3 along = aim.to_world({angle.sin * roll.cos, angle.sin * roll.sin, angle.cos});
        const Vec3 origin = origin_at(share);
        return {origin + along * weapon.hilt_m, origin + along * weapon.tip_m,
                std::max(weapon.radius_m, min_swept_radius_m)};
    }

    [[nodiscard]] double arc_radians() const {
        return std::abs(to_degrees - from_degrees) * (std::numbers::pi / 180);
    }
    /// The top speed of any point of the blade, in metres per step.
    [[nodiscard]] double travel_m() const {
        const double turn = peak_turn(from.rotation, to.rotation);
        return length(to.origin - from.origin) + (turn + arc_radians()) * weapon.tip_m;
    }
    [[nodiscard]] double bend_m() const {
        const double turn = peak_turn(from.rotation, to.rotation), slide_m = arc_radians() * weapon.tip_m;
        return arc_radians() * slide_m + bend_of_turn(turn, weapon.tip_m, slide_m);
    }
    [[nodiscard]] double reach_to(const Touch& touch) const {
        return length(touch.point - origin_at(touch.share));
    }
};

/// The level is not convex, so here the blade advances by its plain speed.
template <typename Blade>
std::optional<Meeting> first_wall(const Step& step, const Stroke& stroke, const Blade& blade) {
    const Level& level = step.game().level;
    const double travel_m = stroke.travel_m() + touch_gap_m;
    const auto touch = first_touch(1, [&](double share) -> Clearance {
        const auto wall = level.nearest(blade.at(share), travel_m);
        if (!wall) return {{travel_m + sweep_slack_m, Vec3(0), Vec3(0)}, 2};
        return {*wall, (wall->distance + sweep_slack_m) / travel_m};
    });
    if (!touch) return std::nullopt;
    const auto wall = level.nearest(blade.at(touch->share), travel_m);
    return step.stop_on_wall(*touch, wall ? wall->material : no_index, stroke.reach_to(*touch));
}

bool is_blocking(const PoseHead& state) {
    return (state.flags & pose_flags::blocking) != 0;
}

/// The angle is taken about the body's own upright, so that the origin's height plays no part.
bool faces(const Vec3& position, const Basis& axes, const Vec3& origin, const MeleeWeapon& weapon) {
    const Vec3 local = axes.to_local(origin - position);
    return local.z >= sin_cos_degrees(weapon.guard_degrees).cos * length({local.x, 0, local.z});
}

/// Whether a snapshot within the hold after the contact shows the victim guarding.
bool parries(const Step& step, const Stroke& stroke, const PoseHead& victim, double share) {
    const History& history = step.history();
    const MatchTime contact = step.time_at(share);
    const Tick last = (contact + step.game().rules.time.tick_rate.duration(stroke.weapon.parry_hold)).tick();
    for (Tick tick = snapshot_from(contact, history); tick <= last;
         tick = tick + history.shape().snapshot_interval) {
        const auto sample = history.sample(tick, victim.entity);
        if (!sample || sample->head.life != victim.life || !is_blocking(sample->head)) continue;
        const Basis axes = basis_of(decode(sample->head.rotation));
        if (faces(decode(sample->head.position), axes, stroke.origin_at(share), stroke.weapon)) return true;
    }
    return false;
}

Reason defence(const Step& step, const Stroke& stroke, const Body& body, double share) {
    if ((body.state().flags & pose_flags::invulnerable) != 0) return Reason::invulnerable;
    if (is_blocking(body.state())) {
        const bool guards = faces(body.position(), body.axes(), stroke.origin_at(share), stroke.weapon);
        return guards ? Reason::guard : Reason::none;
    }
    const bool may_parry = stroke.weapon.parry_hold > Millis{0};
    return may_parry && parries(step, stroke, body.state(), share) ? Reason::parry : Reason::none;
}

Meeting meet_body(const Step& step, const Stroke& stroke, const Body& body, const PartTouch& touch) {
    // The blade starts at its hilt, so a wall can lie between it and the hand.
    if (const auto wall = obstacle_between(step, touch.share, stroke.origin_at(touch.share), touch.point)) {
        return *wall;
    }
    const Reason reason = defence(step, stroke, body, touch.share);
    if (reason != Reason::none) return step.stop_on_body(reason, body, touch, stroke.reach_to(touch));
    return {step.hit(ContactKind::hit, body, touch, stroke.reach_to(touch), step.weapon().damage)};
}

/// Two victims can both be hidden by one wall at the same instant and distance, and still the order in which
/// they are visited must not pick the point.
auto stop_order(const Contact& stop) {
    return std::tuple_cat(order_of(stop), std::tuple(stop.point.x, stop.point.y, stop.point.z, stop.normal.x,
                                                     stop.normal.y, stop.normal.z, stop.material));
}

Grip grip_of(const Aim& aim) {
    return {decode(aim.origin), rotation_toward(decode(aim.direction))};
}

}  // namespace

Swing::Swing(const Aim& aim, const MeleeWeapon& weapon, TickRate rate)
    : grip_(grip_of(aim)),
      next_grip_(grip_),
      roll_(sin_cos_degrees(weapon.roll_degrees)),
      duration_(rate.duration(weapon.duration)) {}

void Swing::steer(const Aim& aim) {
    next_grip_ = grip_of(aim);
    // Of the two quaternions for the new aim, the nearer one turns the shorter way.
    const Quat a = grip_.rotation, b = next_grip_.rotation;
    if (a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0) next_grip_.rotation = {-b.x, -b.y, -b.z, -b.w};
}

bool Swing::has_cut(EntityId entity) const {
    const auto last = victims_.begin() + static_cast<std::ptrdiff_t>(victim_count_);
    return std::find(victims_.begin(), last, entity) != last;
}

double Swing::degrees_at(Duration elapsed, const MeleeWeapon& weapon) const {
    const double share = static_cast<double>(elapsed.fractions) / static_cast<double>(duration_.fractions);
    return weapon.from_degrees + (weapon.to_degrees - weapon.from_degrees) * share;
}

void Swing::outline(const Step& step, AttackShapeVisitor visit) const {
    const auto& weapon = *std::get_if<MeleeWeapon>(&step.weapon().kind);
    const double degrees = degrees_at(step.end(), weapon);
    visit(Stroke{weapon, grip_, grip_, roll_, degrees, degrees}.at(1));
}

std::optional<Reason> Swing::advance(const Step& step, Contacts& out) {
    const auto& weapon = *std::get_if<MeleeWeapon>(&step.weapon().kind);
    const Stroke stroke{
        weapon, grip_, next_grip_, roll_, degrees_at(step.start(), weapon), degrees_at(step.end(), weapon)};
    const auto blade = make_path(stroke.bend_m(), [&](double share) { return stroke.at(share); });

    std::optional<Meeting> stop = first_wall(step, stroke, blade);
    FixedVector<Contact, max_victims> cuts;
    const auto consider = [&](const Meeting& meeting) {
        if (meeting.reason == Reason::none) {
            insert_ordered(cuts, meeting.contact, order_of);
        } else if (!stop || stop_order(meeting.contact) < stop_order(stop->contact)) {
            stop = meeting;
        }
    };
    step.sweep_bodies(
        blade, [&](EntityId entity) { return !has_cut(entity); },
        [&](const Body& body, const PartTouch& touch) { consider(meet_body(step, stroke, body, touch)); },
        [&](const Body& body, const PartTouch& touch) {
            consider(step.stop_on_box(body, touch, stroke.reach_to(touch)));
        });
    grip_ = next_grip_;

    cuts.truncate(max_victims - victim_count_);
    for (const Contact& cut : cuts) {
        if (stop && order_of(stop->contact) < order_of(cut)) break;
        victims_[victim_count_++] = cut.entity;
        out.push_back(cut);
    }
    if (!stop) return std::nullopt;
    out.push_back(stop->contact);
    return stop->reason;
}

}  // namespace hantei::live
