#include "shared/judge/live/swing.hpp"

#include "shared/geometry/trig.hpp"
#include "shared/judge/live/heading.hpp"
#include "shared/judge/live/sight.hpp"
#include "shared/world/insert_sorted.hpp"

namespace hantei::live {
namespace {

/// A swing pauses for this many hits at most.
constexpr int max_hit_stops = 8;
/// A move comes from this share of its attacker's height, which is about the chest.
constexpr double pivot_share = 0.7;
/// Root motion stops this far short of a wall.
constexpr double wall_gap_m = 0.1;

const MeleeWeapon& melee_of(const Step& step) {
    return *std::get_if<MeleeWeapon>(&step.weapon().kind);
}

double dot(const Quat& a, const Quat& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

/// Turns `from` toward `to` the shorter way, by at most so many degrees.
Quat turned_toward(const Quat& from, const Quat& to, double degrees) {
    const double sign = dot(from, to) < 0 ? -1 : 1, cosine = sign * dot(from, to);
    const SinCos half = sin_cos_degrees(std::min(degrees, 180.0) / 2);
    // A spherical interpolation, with its weights written without an inverse cosine.
    const double of_to = cosine >= half.cos - 1e-12 ? 1 : half.sin / std::sqrt(1 - cosine * cosine);
    const double of_from = cosine >= half.cos - 1e-12 ? 0 : half.cos - of_to * cosine;
    const auto mix = [&](double a, double b) { return of_from * a + of_to * sign * b; };
    return {mix(from.x, to.x), mix(from.y, to.y), mix(from.z, to.z), mix(from.w, to.w)};
}

/// Whether a body guards toward `pivot`. The angle is taken about the body's own up axis, so the pivot's
/// height plays no part.
bool guards(std::uint16_t flags, const Vec3& position, const Basis& axes, const Vec3& pivot, double degrees) {
    if ((flags & pose_flags::blocking) == 0 || degrees == 0) return false;
    const Vec3 local = axes.to_local(pivot - position);
    return local.z >= sin_cos_degrees(degrees).cos * length({local.x, 0, local.z});
}

Reason defence(const Step& step, const Body& body, const Vec3& pivot, double fraction) {
    const MeleeWeapon& weapon = melee_of(step);
    const PoseHead& victim = body.state();
    if (guards(victim.flags, body.position(), body.axes(), pivot, weapon.guard_degrees)) return Reason::guard;
    const auto is_guarding = [&](const PoseHead& later) {
        return guards(later.flags, decode(later.position), basis_of(decode(later.rotation)), pivot,
                      weapon.guard_degrees);
    };
    const Defenders* defenders = step.rules().defenders;
    if (defenders != nullptr && defenders->finds(victim.entity, victim.life, {}, is_guarding))
        return Reason::guard;

    const Duration hold = step.game().rules.time.tick_rate.duration(weapon.parry_hold);
    if (hold == Duration{} || (victim.flags & pose_flags::blocking) != 0) return Reason::none;
    if (defenders != nullptr && defenders->finds(victim.entity, victim.life, hold, is_guarding))
        return Reason::parry;
    const History& history = step.history();
    const MatchTime contact = step.time_at(fraction);
    for (Tick tick = snapshot_from(contact, history); tick <= (contact + hold).tick();
         tick = tick + history.shape().snapshot_interval) {
        const auto sample = history.sample(tick, victim.entity);
        if (sample && sample->head.life == victim.life && is_guarding(sample->head)) return Reason::parry;
    }
    return Reason::none;
}

}  // namespace

/// Finds what the strokes of one step touch, and then rules on that in order of time.
class Swing::Cutter {
public:
    Cutter(Swing& swing, const Step& step) : swing_(swing), step_(step), weapon_(melee_of(step)) {}

    void sweep(const Stroke& stroke) {
        const double span = stroke.last - stroke.first;
        const auto in_step = [&](double along) {
            return along == 1 ? stroke.last : stroke.first + span * along;
        };
        const auto blade = make_path(stroke.max_accel_m * span * span,
                                     [&](double along) { return stroke.at(in_step(along)); });
        if (weapon_.on_wall == StopOrPass::stop) meet_level(stroke, blade, in_step);

        const auto is_open = [&](const PoseHead& body) {
            return step_.tests_capsules(body) && !has_touched(body.entity, stroke, false);
        };
        const auto wanted = [&](const Rig& rig, const PoseHead& body) {
            return is_open(body) || step_.tests_boxes(rig, body);
        };
        step_.for_each_near(envelope(blade), wanted, [&](const BodyMotion& whole) {
            const BodyMotion motion = whole.during(stroke.first, stroke.last);
            const auto meet = [&](std::optional<PartImpact> impact) {
                if (!impact) return;
                const Body body = motion.at(impact->fraction);
                impact->fraction = in_step(impact->fraction);
                meet_part(stroke, body, *impact);
            };
            const LayerMask layers = step_.weapon().layers;
            if (is_open(motion.state())) {
                const bool passes_armour = weapon_.on_shield == StopOrPass::pass;
                meet(motion.sweep_capsules(blade, layers,
                                           passes_armour ? armour_of(motion.rig()) : PartBits{}));
            }
            if (step_.tests_boxes(motion.rig(), motion.state()) &&
                !has_touched(motion.state().entity, stroke, true))
                meet(motion.sweep_boxes([&](const OrientedBox&) -> const auto& { return blade; }));
        });
    }

    /// Returns what has ended the swing, if anything has.
    std::optional<Reason> rule(Contacts& out) {
        for (const auto& [hit, hitbox, stops] : found_) {
            const bool is_solid = hit.crossing.is_obstacle() && hit.defence == Reason::none;
            const Touched touch{hit.target.entity, hit_of(hitbox), is_solid, hit.crossing.delay};
            if (!stops && (was_touched(touch) || !remember(touch))) continue;
            if (stops && !is_solid && was_touched(touch)) continue;

            HitRules rules = step_.rules();
            if (const auto damage = weapon_.hitboxes.empty() ? std::nullopt : weapon_.hitboxes[hitbox].damage)
                rules.damage = *damage * step_.damage_scale();
            HitResolver resolver(rules, out, hitbox);
            resolver.add(hit);
            if (stops) return resolver.ending();
            if (resolver.ending()) out.back().kind = is_solid ? ContactKind::pierced : ContactKind::guarded;
            if (swing_.turned_by_ == Reason::none) swing_.turned_by_ = hit.defence;
        }
        return std::nullopt;
    }

private:
    struct Found {
        Hit hit;
        std::uint8_t hitbox;
        bool stops;
    };

    /// Conservative advancement against the level. It is not convex, so the bound is the blade's top speed in
    /// any direction.
    template <typename Blade, typename InStep>
    void meet_level(const Stroke& stroke, const Blade& blade, const InStep& in_step) {
        const Level& level = step_.game().level;
        const double travel_m = stroke.max_travel_m * (stroke.last - stroke.first) + touch_gap_m;
        auto impact = time_of_impact(1, [&](double along) -> Clearance {
            const auto wall = level.nearest(blade.at(along), travel_m);
            if (!wall) return {{travel_m + sweep_slack_m, Vec3(0), Vec3(0)}, 2};
            return {*wall, (wall->distance + sweep_slack_m) / travel_m};
        });
        if (!impact) return;
        const auto wall = level.nearest(blade.at(impact->fraction), travel_m);
        impact->fraction = in_step(impact->fraction);
        const double reach_m = length(impact->point - stroke.pivot_at(impact->fraction));
        add({step_.level_hit(*impact, wall ? wall->material : no_index, reach_m), stroke.hitbox, true});
    }

    [[nodiscard]] bool stops_at(const Hit& obstacle) const {
        const EntityId entity = obstacle.target.entity;
        const auto motion = entity != EntityId::none ? step_.motion_of(entity) : std::nullopt;
        return (motion && is_shield(motion->at(0)) ? weapon_.on_shield : weapon_.on_wall) == StopOrPass::stop;
    }

    void meet_part(const Stroke& stroke, const Body& body, const PartImpact& impact) {
        const Vec3 pivot = stroke.pivot_at(impact.fraction);
        Hit hit = step_.part_hit(body, impact, length(impact.point - pivot));
        const bool is_box_hit = is_box(impact.part);
        // A blade can reach past a wall, or through one, but cuts nothing that the wall hides.
        const auto cover = obstacle_between(step_, impact.fraction, pivot, impact.point,
                                            weapon_.on_shield == StopOrPass::stop);
        const bool is_own = cover && cover->target.entity == hit.target.entity &&
                            (is_box_hit || !is_box(cover->crossing.part));
        const bool is_flush =
            cover && is_box_hit && cover->crossing.distance_m > hit.crossing.distance_m - 0.001;
        if (cover && !is_own && !is_flush) {
            if (stops_at(*cover)) add({*cover, stroke.hitbox, true});
            return;
        }
        if (is_box_hit) return add({hit, stroke.hitbox, stops_at(hit)});
        if (is_own) hit = *cover;
        hit.defence = defence(step_, body, pivot, impact.fraction);
        const bool stops =
            step_.rules().blocked_by(hit.target) != Reason::none ||
            (hit.defence != Reason::none ? weapon_.on_guard == StopOrPass::stop : hit.crossing.is_obstacle());
        add({hit, stroke.hitbox, stops});
    }

    void add(const Found& found) {
        // A total order. One wall can hide two victims at the same time and distance, and the order in which
        // they are visited must not choose the point that is reported.
        insert_sorted(found_, found, [](const Found& of) {
            const Crossing& at = of.hit.crossing;
            return std::tuple_cat(order_of(of.hit),
                                  std::tuple(of.hitbox, at.point.x, at.point.y, at.point.z, at.normal.x,
                                             at.normal.y, at.normal.z, at.material));
        });
    }

    [[nodiscard]] std::uint8_t hit_of(std::uint8_t hitbox) const {
        return weapon_.hitboxes.empty() ? std::uint8_t{0} : weapon_.hitboxes[hitbox].hit;
    }
    [[nodiscard]] bool was_touched(const Touched& touch) const {
        return std::ranges::any_of(swing_.touched_, [&](const Touched& earlier) {
            return earlier.entity == touch.entity && earlier.hit == touch.hit &&
                   earlier.is_solid == touch.is_solid;
        });
    }
    [[nodiscard]] bool has_touched(EntityId entity, const Stroke& stroke, bool is_solid) const {
        return was_touched({entity, hit_of(stroke.hitbox), is_solid, 0});
    }
    /// Returns false if the swing has as many victims, or as many boxes, as it can.
    bool remember(const Touched& touch) {
        const auto alike = std::ranges::count(swing_.touched_, touch.is_solid, &Touched::is_solid);
        return static_cast<std::size_t>(alike) < max_victims && swing_.touched_.push_back(touch);
    }

    Swing& swing_;
    const Step& step_;
    const MeleeWeapon& weapon_;
    FixedVector<Found, 4 * max_victims> found_;
};

double pivot_height_m(const Attacker& attacker, const Game& game) {
    return pivot_share * top_of(game.rigs[attacker.rig]) * (static_cast<double>(attacker.scale) / unit_scale);
}

Swing::Swing(const Aim& aim, const Attacker& attacker, const MeleeWeapon& weapon, double play_rate,
             Duration pose_lead, const Game& game)
    : is_move_(!weapon.hitboxes.empty()),
      scale_(is_move_ ? static_cast<double>(attacker.scale) / unit_scale : 1),
      pivot_m_(is_move_ ? pivot_height_m(attacker, game) : 0) {
    steer(aim);
    last_pose_ = pose_ = {std::exchange(steered_origin_, std::nullopt).value(), steered_rotation_};
    const auto written = static_cast<double>(game.rules.time.tick_rate.duration(weapon.duration).fractions);
    length_ = {std::max<std::int64_t>(round_to<std::int64_t>(written / play_rate), 1)};
    if (follows_live_pose(weapon)) pose_lead_ = pose_lead;
}

void Swing::steer(const Aim& aim) {
    steered_origin_ = decode(aim.origin);
    steered_rotation_ = is_move_ ? yaw_toward(decode(aim.direction)) : rotation_toward(decode(aim.direction));
}

BladePose Swing::next_pose(const Step& step, const MeleeWeapon& weapon, double played) {
    const double seconds = step.game().rules.time.tick_rate.seconds(step.end() - step.start());
    const Quat rotation =
        turned_toward(pose_.rotation, steered_rotation_, weapon.turn_degrees_per_s * seconds);
    if (steered_origin_) return {std::exchange(steered_origin_, std::nullopt).value(), rotation};
    const Vec3 stride = basis_of(rotation).to_world(
        (root_motion_at(weapon, played) - root_motion_at(weapon, played_)) * scale_);
    if (stride == Vec3(0)) return {pose_.origin, rotation};
    const Vec3 pivot = pose_.origin + Vec3(0, pivot_m_, 0);
    const Vec3 beyond = pivot + stride * (1 + wall_gap_m / length(stride));
    return {obstacle_between(step, 0, pivot, beyond, false) ? pose_.origin : pose_.origin + stride, rotation};
}

std::optional<Reason> Swing::advance(const Step& step, Contacts& out) {
    const MeleeWeapon& weapon = melee_of(step);
    const TickRate rate = step.game().rules.time.tick_rate;
    pause_left_ = std::max(pause_left_ - (step.end() - step.start()), Duration{});
    const double played = static_cast<double>((step.end() - paused_ + pause_left_).fractions) /
                          static_cast<double>(length_.fractions);
    const SwingStep swing{weapon, pose_, next_pose(step, weapon, played), played_, played, scale_, pivot_m_};
    last_pose_ = std::exchange(pose_, swing.to);
    last_played_ = std::exchange(played_, played);
    if (weapon.rehit > Millis{0}) {
        const auto is_due = [&](const Touched& touch) {
            return Duration{touch.delay} + rate.duration(weapon.rehit) <= step.start();
        };
        touched_.truncate(static_cast<std::size_t>(std::remove_if(touched_.begin(), touched_.end(), is_due) -
                                                   touched_.begin()));
    }

    std::optional<BodyMotion> attacker;
    if (follows_live_pose(weapon))
        attacker = step.later_by(pose_lead_).motion_of(step.ignored().attacker().entity);
    Cutter cutter(*this, step);
    shown_.clear();
    for_each_stroke(swing, attacker, [&](const Stroke& stroke) {
        cutter.sweep(stroke);
        if (!is_move_) return;
        if (shown_.empty() || shown_.back().hitbox != stroke.hitbox)
            shown_.push_back({stroke.hitbox, stroke.at(stroke.first), {}});
        shown_.back().last = stroke.at(stroke.last);
    });
    const auto stop = cutter.rule(out);

    if (weapon.hit_stop > Millis{0} && has_hit(out) && played < 1 && hit_stops_ < max_hit_stops) {
        ++hit_stops_;
        // In whole ticks, so that a step is either played or paused.
        const Duration pause = Duration::ticks(std::max<std::int64_t>(
            (rate.duration(weapon.hit_stop).fractions + fractions_per_tick / 2) / fractions_per_tick, 1));
        paused_ = paused_ + pause - pause_left_;
        pause_left_ = pause;
    }
    return stop;
}

void Swing::outline(const Step& step, AttackShapeVisitor visit) const {
    if (!is_move_) visit(blade_at(1, melee_of(step)).value());
    for (const Shown& hitbox : shown_) {
        visit(hitbox.last);
    }
}

std::optional<Capsule> Swing::blade_at(double fraction, const MeleeWeapon& weapon) const {
    if (!is_move_) return arc_blade({weapon, last_pose_, pose_, last_played_, played_, 1, 0}, fraction);
    if (shown_.empty()) return std::nullopt;
    const auto& [hitbox, first, last] = shown_.front();
    return Capsule{lerp(first.a, last.a, fraction), lerp(first.b, last.b, fraction), last.radius};
}

void Swing::retrace(const Step& step, FunctionRef<void(const Stroke&)> visit) const {
    for_each_stroke({melee_of(step), last_pose_, pose_, last_played_, played_, scale_, pivot_m_},
                    step.later_by(pose_lead_).motion_of(step.ignored().attacker().entity), visit);
}

AttackPlace Swing::place(const MeleeWeapon& weapon) const {
    const auto blade = blade_at(1, weapon);
    return {blade ? blade->b : pose_.origin};
}

}  // namespace hantei::live
