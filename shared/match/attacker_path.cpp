#include "shared/match/attacker_path.hpp"

#include "shared/geometry/raycast.hpp"
#include "shared/judge/ignored.hpp"

namespace hantei {
namespace {

/// A rider whose origin is this near to its eye on the vehicle as drawn is a passenger.
constexpr double seated_m = 0.002;
/// A passenger's muzzle can happen to lie near the way ahead. So where both fit, the attacker is a driver
/// only if that fits this many times better, or, while the samples have yet to get there, the second many.
constexpr double driver_odds = 8, extrapolated_driver_odds = 2;

/// A move's origin is its attacker's root, which lies on the floor. Both are compared this much higher.
constexpr Vec3 root_lift_m{0, 0.5, 0};

/// Whether it is a hazard that is cast on its attacker, and goes where that goes.
bool is_aura(const Weapon& weapon) {
    const auto* hazard = std::get_if<HazardWeapon>(&weapon.kind);
    return hazard != nullptr && hazard->follows && hazard->range_m == 0;
}

bool is_stale(const PoseHead& head) {
    return (head.flags & pose_flags::stale) != 0;
}

bool is_cut_between(const PoseHead& earlier, const PoseHead& later) {
    const bool dies = (later.flags & ~earlier.flags & pose_flags::dead) != 0;
    return dies || later.discontinuity != earlier.discontinuity;
}

/// Whether a level way of two straight legs, at most `reach_m` long, leads from one point to the other. It
/// tries a few places for the turn, on both sides of the line.
bool is_round_corner(const Vec3& from, const Vec3& to, double reach_m,
                     FunctionRef<bool(const Vec3&, const Vec3&)> is_clear) {
    const Vec3 across{to.z - from.z, 0, from.x - to.x};
    if (length_squared(across) == 0) return false;
    for (const double aside_m : {0.2, -0.2, 0.4, -0.4, 0.8, -0.8}) {
        for (const double along : {0.5, 0.25, 0.75, 0.0, 1.0}) {
            const Vec3 turn = lerp(from, to, along) + across * (aside_m / length(across));
            if (length(turn - from) + length(to - turn) <= reach_m && is_clear(from, turn) &&
                is_clear(turn, to))
                return true;
        }
    }
    return false;
}

/// Where a point that is fixed to a body goes when the body moves from one place to another.
Vec3 carry(const Vec3& point, const Body& from, const Body& to) {
    return to.to_world(from.axes().to_local(point - from.position()));
}

/// With `only_entering`, a box that the ray starts in does not count.
bool meets_box(const Ray& ray, const Body& body, bool only_entering) {
    const Ray local = body.to_local(ray);
    for (const std::uint8_t box : body.boxes()) {
        const auto hit = raycast(local, body.local_box(box));
        if (hit && (!only_entering || hit->distance > 0)) return true;
    }
    return false;
}

}  // namespace

/// A place of the attacker's eye, at a tick or between that tick and the next that has a sample.
struct AttackerPath::Point {
    Tick tick;
    PoseHead head;
    Vec3 eye;
    /// From the eye to the body's upright axis at the same height, where a game's own collider keeps it out
    /// of walls.
    Vec3 to_axis;
    /// From the eye to the attack's origin, and how much more than the tolerance that may be.
    double distance_m = 0, slack_m = 0;
    /// Whether a teleport, a death or the end of the life comes next. The player goes on predicting from here
    /// until it hears of that, along a way that no sample will ever show.
    bool is_cut_off = false;
    /// The slack that it would have if the player could take any length of time to hear of that.
    double unheard_slack_m = 0;
    /// Whether it is near enough to the origin, but with a wall or a door between.
    bool is_hidden = false;

    /// The lowest explains the origin best. One that needs no slack comes before any that does.
    [[nodiscard]] std::pair<bool, double> rank(double tolerance_m) const {
        const bool needs_slack = distance_m > tolerance_m;
        return {needs_slack, needs_slack ? distance_m - slack_m : distance_m};
    }
};

AttackerPath::AttackerPath(const Attack& attack, const Game& game, const History& history)
    : attack_(attack),
      game_(game),
      history_(history),
      is_move_(is_move(game.weapons[attack.weapon])),
      origin_(decode(attack.aim.origin) + (is_move_ ? root_lift_m : Vec3(0))),
      tolerance_m_(game.weapons[attack.weapon].origin_tolerance_m.value_or(game.rules.origin_tolerance_m)) {
    const View& view = attack.view;
    const auto own = std::ranges::find(view.overrides, attack.attacker, &Override::entity);
    const Tick drawn = (own != view.overrides.end() ? own->placement : view.placement).from(view.time);
    first_ = std::max(std::min(drawn, history.newest_closed().value_or(drawn)), history.oldest_tick());
}

std::optional<LifeSpan> AttackerPath::life_before(const LifeSpan* later) const {
    std::optional<LifeSpan> life;
    for (Tick tick = later != nullptr ? later->first - 1 : history_.newest_tick(); tick >= first_;
         tick = tick - 1) {
        const PoseHead* sample = history_.head(tick, attack_.attacker);
        if (sample == nullptr) {
            if (life && history_.is_closed(tick)) break;
            continue;
        }
        const PoseHead& head = *sample;
        if (!life) life = {tick, tick, head, later == nullptr && tick >= history_.newest_closed()};
        if (head.life != life->head.life) break;
        life->first = tick;
        life->is_uniform &= head.team == life->head.team && head.parent == life->head.parent;
    }
    return life;
}

Result<Attacker, Rejection> AttackerPath::locate(const LifeSpan& life,
                                                 const std::optional<Overdue>& overdue) const {
    const auto attacker_of = [&](const Point& point) {
        return attacker_at(point.head, point.tick, history_);
    };
    const auto is_near = [&](const Point& point) { return point.distance_m <= tolerance_m_ + point.slack_m; };

    // Most attacks come from near the newest sample of a body that rides nothing, and need no search.
    const Point newest = point_at(life.last, nullptr).value();
    const Attacker latest = attacker_of(newest);
    if (life.is_uniform && latest.ancestors.empty() && is_near(newest) && is_in_sight(newest, latest))
        return latest;

    // A rider draws its vehicle in the past, and its own movement on that vehicle in the present.
    // It may not have heard yet that it has left the vehicle that it rode at the start of the path.
    const Point point = nearest(life, nullptr, overdue).value();
    std::optional<Point> best;
    const auto consider = [&](const std::optional<Point>& other) {
        if (!other || other->is_hidden || !is_near(*other)) return;
        if (!best || other->rank(tolerance_m_) < best->rank(tolerance_m_)) best = other;
    };
    consider(point);
    const Attacker earliest = attacker_of(point_at(life.first, nullptr).value());
    for (const Attacker* rider : {&latest, &earliest}) {
        for (const EntityId ancestor : rider->ancestors) {
            if (const auto vehicle = as_drawn(ancestor)) consider(nearest(life, &*vehicle, overdue));
        }
        if (earliest.ancestors == latest.ancestors) break;
    }
    if (best) return attacker_of(*best);

    // Where samples are missing, a forged origin looks like a player who ran on while its link was down.
    const bool is_unknown =
        overdue && (is_stale(life.head) || MatchTime::at(life.last) < overdue->awaited ||
                    (!is_near(point) && point.distance_m <= tolerance_m_ + point.unheard_slack_m));
    const Rule rule = is_unknown       ? Rule::attacker_stale
                      : is_near(point) ? Rule::origin_behind_wall
                                       : Rule::origin_too_far;
    return Rejection{rule, point.distance_m, tolerance_m_ + point.slack_m};
}

std::optional<Drive> AttackerPath::drive_of(const Attacker& attacker, const LifeSpan& life) const {
    if (attacker.ancestors.empty() || is_move_) return std::nullopt;
    double passenger_m = std::numeric_limits<double>::infinity();
    for (const EntityId ancestor : attacker.ancestors) {
        const auto vehicle = as_drawn(ancestor);
        if (!vehicle) continue;
        for_each_point(life, &*vehicle, {},
                       [&](const Point& point) { passenger_m = std::min(passenger_m, point.distance_m); });
    }
    const auto drawn = as_drawn(attacker.ancestors.back());
    if (!drawn || passenger_m <= seated_m) return std::nullopt;
    const auto drive = fit_drive(attack_, attacker, *drawn, life.first, game_, history_);
    if (!drive) return std::nullopt;
    if (passenger_m > tolerance_m_) return drive->miss_m < passenger_m ? drive : std::nullopt;
    // A driver predicts at least the present, which the fire time estimates.
    const bool is_in_present = drive->lead + drive->lead >= attack_.fire - attack_.view.time;
    const double odds = drive->is_extrapolated ? extrapolated_driver_odds : driver_odds;
    return is_in_present && drive->miss_m * odds < passenger_m ? drive : std::nullopt;
}

/// With a `drawn_vehicle`, the point keeps its place on that vehicle and moves with it to where it was drawn.
std::optional<AttackerPath::Point> AttackerPath::point_at(Tick tick, const Body* drawn_vehicle) const {
    const auto body = body_at(tick, attack_.attacker, game_, history_);
    if (!body) return std::nullopt;
    Vec3 eye = is_move_ ? body->position() + root_lift_m : body->eye();
    Vec3 axis = body->to_world(Vec3(0, body->axes().to_local(eye - body->position()).y, 0));
    if (drawn_vehicle != nullptr) {
        const auto vehicle = body_at(tick, drawn_vehicle->state().entity, game_, history_);
        if (!vehicle || body->state().parent == EntityId::none) return std::nullopt;
        eye = carry(eye, *vehicle, *drawn_vehicle);
        axis = carry(axis, *vehicle, *drawn_vehicle);
    }
    return Point{tick, body->state(), eye, axis - eye, length(origin_ - eye)};
}

/// Visits each sample, and the place nearest to the origin between each two.
void AttackerPath::for_each_point(const LifeSpan& life, const Body* drawn_vehicle,
                                  const std::optional<Overdue>& overdue,
                                  FunctionRef<void(const Point&)> visit) const {
    const TimeRules& rules = game_.rules.time;
    std::optional<Point> later;
    for (Tick tick = life.last; tick >= life.first; tick = tick - 1) {
        auto point = point_at(tick, drawn_vehicle);
        if (!point) continue;
        point->is_cut_off = later ? is_cut_between(point->head, later->head) : !life.is_current;
        Point sample = *point;
        if (overdue) {
            const Duration stale = !later || !is_stale(later->head) ? time_stale(sample) : Duration{};
            const Duration unseen = std::max(overdue->awaited - MatchTime::at(tick), Duration{});
            if (sample.is_cut_off) {
                // The path would have gone on for as long as the match waits for it.
                const Duration run_on = unseen + rules.tick_rate.duration(rules.max_park);
                sample.slack_m = slack_m(sample, stale + std::min(run_on, overdue->unaware));
                sample.unheard_slack_m = slack_m(sample, stale + run_on);
            } else {
                sample.slack_m = slack_m(sample, later ? stale : stale + unseen);
            }
        }
        visit(sample);

        const Vec3 step = later ? later->eye - point->eye : Vec3(0);
        if (length_squared(step) > 0 && later->head.discontinuity == point->head.discontinuity) {
            Point between = *point;
            between.eye +=
                step * std::clamp(dot(origin_ - point->eye, step) / length_squared(step), 0.0, 1.0);
            between.distance_m = length(origin_ - between.eye);
            // Across ticks that are missing, the body can have left the straight line and come back.
            const Duration missing{Duration::ticks(later->tick - tick - 1).fractions / 2};
            if (overdue) between.slack_m = slack_m(between, missing);
            visit(between);
        }
        later = point;
    }
}

/// The best point that is near the origin and in sight of it, or else the best of all.
std::optional<AttackerPath::Point> AttackerPath::nearest(const LifeSpan& life, const Body* drawn_vehicle,
                                                         const std::optional<Overdue>& overdue) const {
    const auto best_of = [&](FunctionRef<bool(const Point&)> is_wanted) {
        std::optional<Point> best;
        for_each_point(life, drawn_vehicle, overdue, [&](const Point& point) {
            if ((!best || point.rank(tolerance_m_) < best->rank(tolerance_m_)) && is_wanted(point))
                best = point;
        });
        return best;
    };
    const auto is_near = [&](const Point& point) { return point.distance_m <= tolerance_m_ + point.slack_m; };
    const auto sees = [&](const Point& point) {
        return is_in_sight(point, attacker_at(point.head, point.tick, history_));
    };
    auto best = best_of([](const Point&) { return true; });
    if (!best || !is_near(*best) || sees(*best)) return best;
    best->is_hidden = true;
    const auto other = best_of([&](const Point& point) { return is_near(point) && sees(point); });
    return other ? other : best;
}

double AttackerPath::slack_m(const Point& point, Duration missing) const {
    if (missing == Duration{}) return 0;
    double speed_mps = game_.rigs[point.head.rig].limits.speed_mps * point.head.scale / unit_scale;
    for (const EntityId ancestor : attacker_at(point.head, point.tick, history_).ancestors) {
        if (const PoseHead* vehicle = history_.head(point.tick, ancestor))
            speed_mps += game_.rigs[vehicle->rig].limits.speed_mps;
    }
    // A standalone player can withhold its own poses, so the gain from that is capped.
    const TimeRules& rules = game_.rules.time;
    return speed_mps *
           rules.tick_rate.seconds(std::min(missing, rules.tick_rate.duration(rules.max_view_age)));
}

/// For how long up to this point the body has been stale in one place.
Duration AttackerPath::time_stale(const Point& point) const {
    for (std::int64_t ticks = 0;; ++ticks) {
        const PoseHead* head = history_.head(point.tick - ticks, attack_.attacker);
        // An owner who dates every pose late is always stale, but its body keeps up with it.
        if (head == nullptr || !is_stale(*head) || head->position != point.head.position)
            return Duration::ticks(ticks);
    }
}

bool AttackerPath::is_in_sight(const Point& point, const Attacker& attacker) const {
    const auto is_clear = [&](const Vec3& from, const Vec3& to) {
        const double distance = length(to - from);
        if (distance == 0) return true;
        if (game_.level.blocks(from, to)) return false;
        if (!history_.has_solids()) return true;
        // A door counts only if it is in the way both at the point's tick and as the attacker saw it, since
        // an honest player walks through one that is open on its own screen.
        const Ray ray{from, (to - from) / distance, distance};
        const View then{MatchTime::at(point.tick)};
        bool is_blocked = false;
        history_.for_each_body_near(ray, 0, then, [&](const Body& body) {
            // A game can let a body wade through a low prop, which then holds its root.
            if (is_blocked || body.rig().boxes.empty() || !meets_box(ray, body, is_move_)) return;
            if (Ignored(attacker).boxes(body.state(), then, history_)) return;
            const auto as_seen = history_.rewind_always(body.state().entity, attack_.view);
            is_blocked = as_seen && meets_box(ray, *as_seen, is_move_);
        });
        return !is_blocked;
    };
    // An animation can put the head into a wall, while the camera stays over the root.
    const Vec3 camera = point.eye + point.to_axis;
    return is_clear(point.eye, origin_) || is_clear(camera, origin_) ||
           (point.is_cut_off && point.slack_m > 0 &&
            is_round_corner(camera, origin_, tolerance_m_ + point.slack_m, is_clear));
}

std::optional<Body> AttackerPath::as_drawn(EntityId entity) const {
    // A steer names only its time.
    const auto view = attack_.view.placement.absent ? history_.closest_view(attack_.view.time) : std::nullopt;
    return history_.rewind_always(entity, view ? *view : attack_.view);
}

bool AttackerPath::depends_on_shift(const Attacker& attacker) const {
    const Weapon& weapon = game_.weapons[attack_.weapon];
    if (weapon.hits_own_vehicle || can_splash_attacker(weapon) || is_aura(weapon)) return true;
    const auto is_ancestor = [&](EntityId entity) {
        return std::ranges::count(attacker.ancestors, entity) > 0;
    };
    bool has_company = false;
    history_.for_each_sample(first_, [&](const PoseView& pose) {
        const EntityId entity = pose.head.entity;
        has_company |= entity != attacker.entity && !is_ancestor(entity) && is_ancestor(pose.head.parent);
    });
    return has_company;
}

Inexact AttackerPath::doubt_about(const Attacker& attacker) const {
    const PoseHead* drawn = history_.head(first_, attacker.entity);
    if (drawn == nullptr) return Inexact::attacker_changed;
    const Attacker known = attacker_at(*drawn, first_, history_);
    const Weapon& weapon = game_.weapons[attack_.weapon];
    // A client can only guess a shift.
    const bool is_in_doubt =
        known.team != attacker.team || known.ancestors != attacker.ancestors ||
        (is_move_ && (known.rig != attacker.rig || known.scale != attacker.scale)) ||
        (!attacker.vehicle_shift.is_identity() && depends_on_shift(attacker)) ||
        (is_aura(weapon) && (known.life != attacker.life || known.discontinuity != attacker.discontinuity));
    return is_in_doubt ? Inexact::attacker_changed : Inexact::exact;
}

bool AttackerPath::fits_another_life(const Attacker& attacker, MatchTime arrival) const {
    for (auto life = life_before(); life; life = life_before(&*life)) {
        if (life->head.life != attacker.life && could_run_to_origin(*life, arrival)) return true;
    }
    return false;
}

bool AttackerPath::could_run_to_origin(const LifeSpan& life, MatchTime arrival) const {
    const TimeRules& rules = game_.rules.time;
    const MatchTime latest = arrival + rules.tick_rate.duration(rules.max_park);
    for (Tick tick = life.last; tick >= life.first; tick = tick - 1) {
        const auto point = point_at(tick, nullptr);
        const Duration span = std::max(latest - MatchTime::at(tick), Duration{});
        if (point && point->distance_m <= tolerance_m_ + slack_m(*point, span)) return true;
    }
    return false;
}

double AttackerPath::distance_moved(const LifeSpan& life) const {
    return length(decode(life.head.position) - decode(history_.head(life.first, attack_.attacker)->position));
}

}  // namespace hantei
