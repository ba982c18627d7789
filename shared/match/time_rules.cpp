#include "shared/match/time_rules.hpp"

namespace hantei {
namespace {

template <typename Test>
bool all_placements(const View& view, Test test) {
    return test(view.placement) && std::all_of(view.overrides.begin(), view.overrides.end(),
                                               [&](const Override& other) { return test(other.placement); });
}

bool is_held(const PoseHead& first, const Placement& placement, MatchTime time, const History& history) {
    if (placement.ahead == 0) return true;
    const auto second = history.sample(placement.to(time), first.entity);
    return !second || !is_continuous(first, second->head);
}

}  // namespace

Reason check_times(const Attack& attack, MatchTime arrival, const Floor& floor, const TimeRules& rules) {
    const MatchTime view = attack.view.time;
    if (attack.fire < floor.fire) return Reason::fire_below_floor;
    if (view < floor.view) return Reason::view_below_floor;
    if (attack.fire - arrival > rules.tick_rate.duration(rules.max_future)) return Reason::fire_in_future;
    if (view > attack.fire) return Reason::view_after_fire;
    if (arrival - view > rules.tick_rate.duration(rules.max_view_age)) return Reason::view_too_old;
    const ViewLimits limits = view_limits(rules);
    const auto is_allowed = [&](const Placement& placement) { return is_within(limits, placement, view); };
    return all_placements(attack.view, is_allowed) ? Reason::none : Reason::bad_view;
}

Duration rewind_limit(Nanos rtt, const TimeRules& rules) {
    return rules.tick_rate.duration(
        std::min<Nanos>(rules.max_rewind, rtt + rules.interpolation + rules.rewind_margin));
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
        if (!begins_before(placement)) continue;
        const auto first = history.sample(placement.from(view.time), entity);
        if (first && is_held(first->head, placement, view.time, history)) return true;
    }
    bool holds_one = false;
    if (begins_before(view.placement)) {
        history.for_each_sample(view.placement.from(view.time), [&](const PoseView& first) {
            holds_one = holds_one || is_held(first.head, view.placement, view.time, history);
        });
    }
    return holds_one;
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
