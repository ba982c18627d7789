#include "shared/match/time_rules.hpp"

namespace hantei {
namespace {

template <typename Test>
bool all_placements(const View& view, Test test) {
    return test(view.placement) && std::all_of(view.overrides.begin(), view.overrides.end(),
                                               [&](const Override& other) { return test(other.placement); });
}

/// Whether a placement that begins before `earliest` shows the body otherwise than it was by then. A pair
/// takes everything but the motion from its first sample.
bool shows_the_past(EntityId entity, const Placement& placement, MatchTime time, MatchTime earliest,
                    const History& history) {
    const auto first = history.source(placement.from(time), entity);
    const auto by_then = sample_before(earliest, entity, history);
    if (!first) return by_then.has_value();
    const auto second = history.source(placement.to(time), entity);
    if (placement.ahead == 0 || !second || !by_then || !is_continuous(first->head, second->head)) return true;
    const PoseHead& shown = first->head;
    // Whether a pose is stale changes no hit, and flickers on a lossy link.
    const int changed_flags = (shown.flags ^ by_then->head.flags) & ~pose_flags::stale;
    const auto mask = [](const PoseView& pose) {
        return pose.ends.last(pose.head.has_parts_off != 0 ? values_per_capsule : 0);
    };
    return changed_flags != 0 || !std::ranges::equal(mask(*first), mask(*by_then)) ||
           shown.team != by_then->head.team || shown.parent != by_then->head.parent;
}

RuleCheck check_placement(const Placement& placement, MatchTime view, const TimeRules& rules) {
    const ViewLimits limits = view_limits(rules);
    if (is_within(limits, placement, view)) return {};
    const Duration stretch = stretch_of(placement, view);
    return placement.ahead == 0
               ? Rejection::of(Rule::hold_too_long, rules.tick_rate, stretch, limits.max_hold)
               : Rejection::of(Rule::pair_too_wide, rules.tick_rate, stretch, limits.max_pair_gap);
}

}  // namespace

RuleCheck check_times(const Attack& attack, MatchTime arrival, Duration behind, const Floor& floor,
                      const TimeRules& rules) {
    const TickRate rate = rules.tick_rate;
    const MatchTime fire = attack.fire, view = attack.view.time;
    const Duration ahead = fire - arrival, max_ahead = rate.duration(rules.max_future) + behind;
    const Duration age = arrival - view, max_age = rate.duration(rules.max_view_age);
    if (fire < floor.fire) return Rejection::of(Rule::fire_below_floor, rate, fire, floor.fire);
    if (view < floor.view) return Rejection::of(Rule::view_below_floor, rate, view, floor.view);
    if (ahead > max_ahead) return Rejection::of(Rule::fire_in_future, rate, ahead, max_ahead);
    if (view > fire) return Rejection::of(Rule::view_after_fire, rate, view, fire);
    if (age > max_age) return Rejection::of(Rule::view_too_old, rate, age, max_age);
    RuleCheck check;
    all_placements(attack.view, [&](const Placement& placement) {
        check = check_placement(placement, view, rules);
        return static_cast<bool>(check);
    });
    return check;
}

Duration rewind_limit(Nanos rtt, Pace pace, const TimeRules& rules) {
    // The margin covers delays in real time, and snapshot intervals in match time.
    const Nanos margin = std::max<Nanos>(pace.scale(rules.rewind_margin), rules.rewind_margin);
    return rules.tick_rate.duration(
        std::min<Nanos>(rules.max_rewind, pace.scale(rtt) + rules.interpolation + margin));
}

std::optional<Tick> closed_tick_before(MatchTime time, const History& history) {
    const auto newest = history.newest_closed();
    if (!newest) return std::nullopt;
    for (Tick tick = std::min(time.tick(), *newest); tick >= history.oldest_tick(); tick = tick - 1) {
        if (history.is_closed(tick)) return tick;
    }
    return std::nullopt;
}

std::optional<PoseView> sample_before(MatchTime time, EntityId entity, const History& history) {
    const auto tick = closed_tick_before(time, history);
    return tick ? history.source(*tick, entity) : std::nullopt;
}

bool is_ready(const View& view, const History& history) {
    return all_placements(view, [&](const Placement& placement) {
        return placement.absent ||
               (history.is_closed(placement.from(view.time)) && history.is_closed(placement.to(view.time)));
    });
}

bool reaches_before(const View& view, MatchTime earliest, const History& history) {
    if (view.time < earliest) return true;
    const auto begins_before = [&](const Placement& placement) {
        return !placement.absent && MatchTime::at(placement.from(view.time)) < earliest;
    };
    for (const auto& [entity, placement] : view.overrides) {
        if (begins_before(placement) && shows_the_past(entity, placement, view.time, earliest, history))
            return true;
    }
    if (!begins_before(view.placement)) return false;
    bool reaches = false;
    for (const Tick tick : {view.placement.from(view.time), view.placement.to(view.time)}) {
        history.for_each_sample(tick, [&](const PoseView& pose) {
            reaches =
                reaches || shows_the_past(pose.head.entity, view.placement, view.time, earliest, history);
        });
    }
    history.props().for_each_change(
        history.prop_serial(view.placement.from(view.time)), [&](const PropChange& change) {
            if (reaches || change.tick > earliest.tick()) return false;
            reaches = change.tick > view.placement.from(view.time) &&
                      shows_the_past(change.pose.head.entity, view.placement, view.time, earliest, history);
            return true;
        });
    return reaches;
}

std::optional<View> clamped_view(MatchTime time, const History& history) {
    const auto newest = history.newest_closed();
    if (!newest) return std::nullopt;
    time = std::min(time, MatchTime::at(*newest));
    // The snapshot ticks come first: for most bodies they are what the attacker drew.
    if (auto view = history.snapshot_view(time)) return view;
    return history.closest_view(time);
}

}  // namespace hantei
