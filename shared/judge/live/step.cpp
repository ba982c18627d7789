#include "shared/judge/live/step.hpp"

#include "shared/geometry/separation.hpp"

namespace hantei::live {
namespace {

double ratio(Duration part, Duration whole) {
    return static_cast<double>(part.fractions) / static_cast<double>(whole.fractions);
}

/// How far from its root any part of a rig can be, before the scale.
double reach_of(const Rig& rig) {
    double reach_m = 0;
    for (const RigCapsule& capsule : rig.capsules) {
        reach_m = std::max(reach_m, rig.reach_m + capsule.radius_m);
    }
    for (const RigBox& box : rig.boxes) {
        const double centre_m = box.follows_bone() ? rig.reach_m : length(box.shape.centre);
        reach_m = std::max(reach_m, centre_m + length(box.shape.half_size));
    }
    return reach_m;
}

RayHit place_of(const Impact& impact, double distance_m) {
    return {distance_m, impact.point, impact.normal};
}

}  // namespace

Step::Step(const StepContext& context, MatchTime began, Duration start, Duration end,
           const std::optional<View>& view)
    : game_(context.game),
      history_(context.history),
      weapon_(context.weapon),
      ignored_(context.ignored),
      damage_scale_(context.damage_scale),
      rules_(hit_rules(game_, weapon_, {&ignored_, damage_scale_, context.defenders})),
      began_(began),
      start_(start),
      end_(end),
      view_(view) {}

Step::Step(const StepContext& context, const View& frozen, Duration start, Duration end)
    : Step(context, frozen.time, start, end, frozen) {
    is_frozen_ = is_exact_ = true;
}

// The middle of a tick is never a snapshot, so this view always has the samples on both sides.
Step::Step(const StepContext& context, MatchTime began, Duration start, Duration end)
    : Step(context, began, start, end,
           context.history.snapshot_view(MatchTime::at((began + start).tick()) +
                                         Duration{fractions_per_tick / 2})) {
    if (!view_) return;
    const History& history = history_;
    const Tick first_tick = view_->placement.from(view_->time), last_tick = view_->placement.to(view_->time);
    has_gap_ = last_tick - first_tick != history.shape().snapshot_interval;
    lacks_samples_ = has_gap_ || history.has_withheld_since(last_tick);
    const bool skips_a_change =
        has_gap_ && (history.prop_serial(first_tick) != history.prop_serial(last_tick) ||
                     ignored_.attacker().vehicle_lead > Duration{});
    is_exact_ = history.has_props_of(last_tick) && !skips_a_change;

    const MatchTime from = MatchTime::at(first_tick);
    const Duration gap = MatchTime::at(last_tick) - from;
    first_fraction_ = ratio(began + start - from, gap);
    last_fraction_ = ratio(began + end - from, gap);

    const Attacker& attacker = ignored_.attacker();
    if (attacker.vehicle_lead <= Duration{} || start == end) return;
    const auto first = shift_at(attacker.ancestors.back(), began + start, attacker.vehicle_lead, history);
    const auto last = shift_at(attacker.ancestors.back(), began + end, attacker.vehicle_lead, history);
    if (first && last) shift_ = ShiftSpan{*first, *last, first_fraction_, last_fraction_};
}

Duration Step::elapsed_at(double fraction) const {
    return start_ +
           Duration{round_to<std::int64_t>(static_cast<double>((end_ - start_).fractions) * fraction)};
}

double Step::fraction_at(Duration elapsed) const {
    return ratio(elapsed - start_, end_ - start_);
}

Duration Step::delay_base() const {
    // A step is at most a tick long, so its delays fit.
    constexpr std::int64_t lap = (std::int64_t{1} << 32) - 2 * fractions_per_tick;
    return {start_.fractions / lap * lap};
}

View Step::view_at(double fraction) const {
    if (!view_) return {time_at(fraction), {.absent = true}, {}};
    View view = *view_;
    // A placement counts from the view's tick, so the time must stay within it.
    if (!is_frozen_)
        view.time = std::min(time_at(fraction), MatchTime::at(view.time.tick() + 1) - Duration{1});
    return view;
}

std::optional<Targets> Step::targets_within(const Capsule& region) const {
    if (!view_) return std::nullopt;
    if (lacks_samples_) doubt_if_unsure_near(region, [](const Rig&, const PoseHead&) { return true; });
    return targets();
}

bool Step::is_unsure(std::size_t ring) const {
    const View& view = view_.value();
    return has_gap_ || (history_.presence(view.placement.from(view.time), ring) == Presence::present &&
                        history_.presence(view.placement.to(view.time), ring) == Presence::withheld);
}

void Step::doubt_if_unsure(EntityId entity) const {
    if (const auto ring = history_.ring_of(entity); ring && is_unsure(*ring)) is_exact_ = false;
}

void Step::doubt_if_unsure_near(const Capsule& region, Targets::Filter wanted) const {
    const View& view = view_.value();
    const Tick from = view.placement.from(view.time), to = view.placement.to(view.time);
    const double gap_s = game_.rules.time.tick_rate.seconds(Duration::ticks(to - from));
    for (std::size_t ring = 0; is_exact_ && ring < history_.ring_count(); ++ring) {
        if (!is_unsure(ring)) continue;
        for (const Tick tick : {from, to}) {
            if (history_.presence(tick, ring) != Presence::present) continue;
            const PoseView pose = history_.sample(tick, ring);
            const Rig& rig = game_.rigs[pose.head.rig];
            const Vec3 root = decode(pose.head.position);
            const double reach_m =
                (reach_of(rig) + rig.limits.speed_mps * gap_s) * pose.head.scale / unit_scale;
            if (separation(region, Capsule{root, root, reach_m}).touching() && wanted(rig, pose.head))
                is_exact_ = false;
        }
    }
}

std::optional<BodyMotion> Step::motion_of(EntityId entity) const {
    if (lacks_samples_) doubt_if_unsure(entity);
    const auto body = view_ ? targets().rewind(entity) : std::nullopt;
    if (!body) return std::nullopt;
    return motion_of(*body);
}

std::optional<Body> Step::attacker_to_come() const {
    const Attacker& attacker = ignored_.attacker();
    const PoseHead* shown = state_of(attacker.entity);
    const auto newest = history_.newest_closed();
    if (!newest || (shown != nullptr && shown->life == attacker.life)) return std::nullopt;
    // Snapshots are what a client has too. The newest tick serves for a life that is in none yet.
    for (Tick tick = snapshot_from(std::max(began_ + end_, MatchTime::at(history_.oldest_tick())), history_);;
         tick = tick + history_.shape().snapshot_interval) {
        const auto sample = history_.sample(std::min(tick, *newest), attacker.entity);
        if (sample && sample->head.life == attacker.life)
            return Body(game_.rigs[sample->head.rig], *sample, *sample, 0);
        if (tick >= *newest) return std::nullopt;
    }
}

std::optional<Body> Step::driver_at(double fraction) const {
    const Attacker& attacker = ignored_.attacker();
    if (attacker.vehicle_lead <= Duration{}) return std::nullopt;
    const auto view = history_.snapshot_view(time_at(fraction) + attacker.vehicle_lead);
    return view ? history_.rewind(attacker.entity, *view) : std::nullopt;
}

void Step::for_each_near(const Capsule& region, Targets::Filter wanted,
                         FunctionRef<void(const BodyMotion&)> visit) const {
    if (!view_) return;
    if (lacks_samples_) doubt_if_unsure_near(region, wanted);
    targets().for_each_near(ray_between(region.a, region.b), region.radius, wanted,
                            [&](const Body& body) { visit(motion_of(body)); });
}

void Step::for_each_with_solids_near(const Capsule& region,
                                     FunctionRef<void(const BodyMotion&)> visit) const {
    if (!history_.has_solids()) return;
    for_each_near(
        region,
        [&](const Rig& rig, const PoseHead& body) {
            const bool has_solids = !rig.boxes.empty() || !armour_of(rig).empty();
            return has_solids && (tests_capsules(body, {game_}) || tests_boxes(rig, body));
        },
        visit);
}

Hit Step::hit_at(double fraction, const HitTarget& target, Crossing crossing) const {
    crossing.delay = delay_at(fraction);
    return {target, crossing};
}

Hit Step::part_hit(const Body& body, const PartImpact& impact, double distance_m) const {
    return hit_at(impact.fraction, target_of(body),
                  part_crossing(place_of(impact, distance_m), body.rig(), impact.part));
}

Hit Step::level_hit(const Impact& impact, MaterialIndex material, double distance_m) const {
    return hit_at(impact.fraction, level_target, wall_crossing(place_of(impact, distance_m), material));
}

}  // namespace hantei::live
