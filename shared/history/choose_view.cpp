#include "shared/history/choose_view.hpp"

#include <tuple>

namespace hantei {
namespace {

constexpr Placement absent{0, 0, true};

/// The first tick from `start`, going by `step` (1 or -1), that `is_known`.
template <typename IsKnown>
std::optional<Tick> first_known(const History& history, Tick start, std::int64_t step, IsKnown is_known) {
    const Tick oldest = history.oldest_tick(), newest = history.newest_tick();
    Tick tick = step > 0 ? std::max(start, oldest) : std::min(start, newest);
    for (; tick >= oldest && tick <= newest; tick = tick + step) {
        if (is_known(tick)) return tick;
    }
    return std::nullopt;
}

/// The ticks of a body's nearest samples around a time, looking across only those where it is `unknown`.
struct NearestSamples {
    std::optional<Tick> from, to;
    /// The newest known tick up to that time has the body absent or withheld.
    bool has_left = false;
};

NearestSamples nearest_samples(const History& history, EntityId entity, Tick tick) {
    const auto is_known = [&](Tick at) { return history.presence(at, entity) != Presence::unknown; };
    const auto if_present = [&](std::optional<Tick> at) {
        return at && history.presence(*at, entity) == Presence::present ? at : std::nullopt;
    };
    const auto before = first_known(history, tick, -1, is_known), from = if_present(before);
    return {from, if_present(first_known(history, tick + 1, 1, is_known)), before && !from};
}

Placement best_placement(const NearestSamples& nearest, MatchTime time, const ViewLimits& limits) {
    if (!nearest.from || time.tick() - *nearest.from > max_placement_ticks) return absent;
    const Placement hold{static_cast<std::uint8_t>(time.tick() - *nearest.from), 0};
    if (time != MatchTime::at(*nearest.from) && nearest.to &&
        *nearest.to - time.tick() <= max_placement_ticks) {
        const Placement pair{hold.back, static_cast<std::uint8_t>(*nearest.to - time.tick())};
        if (is_within(limits, pair, time)) return pair;
    }
    return is_within(limits, hold, time) ? hold : absent;
}

/// The fast path: the placement that suits every body, when the nearest ticks with any samples are closed.
std::optional<Placement> lossless_placement(const History& history, MatchTime time,
                                            const ViewLimits& limits) {
    const auto is_known = [&](Tick at) { return history.sample_count(at) > 0 || history.is_closed(at); };
    const NearestSamples ticks{first_known(history, time.tick(), -1, is_known),
                               first_known(history, time.tick() + 1, 1, is_known)};
    if (!ticks.from || !history.is_closed(*ticks.from)) return std::nullopt;
    if (ticks.to && !history.is_closed(*ticks.to)) return std::nullopt;
    const Placement placement = best_placement(ticks, time, limits);
    return placement.absent ? std::nullopt : std::optional(placement);
}

/// The placement that is best for the most bodies; of equals, the one with the nearest samples. It is
/// `absent` only when no body can be placed.
Placement commonest_placement(const History& history, MatchTime time, const ViewLimits& limits) {
    struct PlacementCount {
        Placement placement;
        std::size_t bodies;
    };
    // With more distinct placements than this, the overrides overflow whichever is chosen.
    FixedVector<PlacementCount, max_overrides + 1> counts;
    history.for_each_entity([&](EntityId entity, bool) {
        const Placement best = best_placement(nearest_samples(history, entity, time.tick()), time, limits);
        if (best.absent) return;
        PlacementCount* same = std::find_if(counts.begin(), counts.end(), [&](const PlacementCount& count) {
            return count.placement == best;
        });
        if (same == counts.end()) {
            counts.push_back({best, 1});
        } else {
            ++same->bodies;
        }
    });
    if (counts.empty()) return absent;
    const auto better = [](const PlacementCount& a, const PlacementCount& b) {
        return std::tie(b.bodies, a.placement.back, a.placement.ahead) <
               std::tie(a.bodies, b.placement.back, b.placement.ahead);
    };
    return std::min_element(counts.begin(), counts.end(), better)->placement;
}

/// Whether the view's own placement gives a body its `best`, both here and in a history that lost nothing.
bool is_placed_well(const History& history, EntityId entity, const NearestSamples& nearest,
                    const Placement& best, const View& view) {
    if (best == view.placement) return true;
    const Tick from = view.placement.from(view.time);
    const Presence first = history.presence(from, entity);
    if (first != Presence::present) return best.absent && (nearest.has_left || first != Presence::unknown);
    const Presence second = history.presence(view.placement.to(view.time), entity);
    return nearest.from == from && !nearest.to && second != Presence::present && second != Presence::unknown;
}

/// Whether a body's sample at `tick` was lost: it is unknown there, and withheld before the gap or continuous
/// across it.
bool was_lost(const History& history, EntityId entity, Tick tick) {
    if (history.presence(tick, entity) != Presence::unknown) return false;
    const auto is_known = [&](Tick at) { return history.presence(at, entity) != Presence::unknown; };
    const auto before = first_known(history, tick, -1, is_known);
    if (before && history.presence(*before, entity) == Presence::withheld) return true;
    const NearestSamples nearest = nearest_samples(history, entity, tick);
    return nearest.from && nearest.to &&
           is_root_continuous(*history.head(*nearest.from, entity), *history.head(*nearest.to, entity));
}

}  // namespace

ChosenView choose_view(const History& history, MatchTime time, const ViewLimits& limits) {
    if (const auto whole = lossless_placement(history, time, limits))
        return {{time, *whole, {}}, history.has_props_of(whole->to(time))};

    ChosenView chosen{{time, commonest_placement(history, time, limits), {}}, true};
    View& view = chosen.view;
    // The view is inexact, because a history that lost nothing would still place bodies with boxes.
    if (view.placement.absent) return {view, false};

    chosen.exact = history.has_props_of(view.placement.to(time));
    const Tick from = view.placement.from(time);
    std::size_t accounted_for = history.sample_count(from);
    history.for_each_entity([&](EntityId entity, bool has_boxes) {
        const NearestSamples nearest = nearest_samples(history, entity, time.tick());
        const Placement best = best_placement(nearest, time, limits);
        if (is_placed_well(history, entity, nearest, best, view)) return;
        if (!view.overrides.push_back({entity, best})) chosen.exact = false;
        if (best.absent && has_boxes) chosen.exact = false;
        if (was_lost(history, entity, from)) ++accounted_for;
    });
    // Any other body on the roster is one that the view would place without the viewer having seen it.
    if (!history.is_closed(from) && history.roster_size(from) != accounted_for) chosen.exact = false;
    std::sort(view.overrides.begin(), view.overrides.end(),
              [](const Override& a, const Override& b) { return a.entity < b.entity; });
    return chosen;
}

MatchTime drawable_time(const History& history, MatchTime time, const ViewLimits& limits) {
    const auto is_closed = [&](Tick at) { return history.is_closed(at); };
    const NearestSamples ticks{first_known(history, time.tick(), -1, is_closed),
                               first_known(history, time.tick() + 1, 1, is_closed)};
    return ticks.to && best_placement(ticks, time, limits).absent ? MatchTime::at(*ticks.to) : time;
}

Duration stretch_of(const Placement& placement, MatchTime time) {
    return placement.ahead == 0 ? time - MatchTime::at(placement.from(time))
                                : Duration::ticks(placement.back + placement.ahead);
}

bool is_within(const ViewLimits& limits, const Placement& placement, MatchTime time) {
    if (placement.absent) return placement == absent;
    return stretch_of(placement, time) <= (placement.ahead == 0 ? limits.max_hold : limits.max_pair_gap);
}

}  // namespace hantei
