#include "tools/replay/view_clamp.hpp"

#include "shared/match/time_rules.hpp"

namespace hantei {

Clamp view_clamp(const Arrival& arrival, const TimeRules& rules, const History& history) {
    const Attack& attack = arrival.submit.attack();
    const View& view = attack.view;
    const MatchTime earliest = arrival.earliest.value_or(view.time);
    // While ticks are late the rewind counts from the fire time, as it does in admission.
    const MatchTime now = std::max(arrival.time, attack.fire - rules.tick_rate.duration(rules.max_future));
    const Duration limit = now - earliest;
    if (view.time < earliest) {
        const ClampCause cause = limit == Duration{} ? ClampCause::rewind_off
                                 : limit == rules.tick_rate.duration(rules.max_rewind)
                                     ? ClampCause::rewind_cap
                                     : ClampCause::rewind_limit;
        return {cause, now - view.time, limit};
    }
    const auto age_of = [&](const Placement& placement) {
        return now - MatchTime::at(placement.from(view.time));
    };
    for (const Override& body : view.overrides) {
        if (reaches_before({view.time, {.absent = true}, {body}}, earliest, history))
            return {ClampCause::old_sample, age_of(body.placement), limit, body.entity};
    }
    return {ClampCause::old_sample, age_of(view.placement), limit};
}

}  // namespace hantei
