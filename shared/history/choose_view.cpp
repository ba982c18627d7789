#include "shared/history/choose_view.hpp"

#include <tuple>

namespace hantei {
namespace {

constexpr Placement absent{0, 0, true};

/// The first tick from `start`, in one direction, that either `has` what is sought or is closed without it.
template <typename Has>
std::optional<Tick> first_known(const History& history, Tick start, std::int64_t step, Has has) {
    const Tick oldest = history.oldest_tick(), newest = history.newest_tick();
    Tick tick = step > 0 ? std::max(start, oldest) : std::min(start, newest);
    for (; tick >= oldest && tick <= newest; tick = tick + step) {
        if (has(tick) || history.is_closed(tick)) return tick;
    }
    return std::nullopt;
}

/// What a history knows of one body around a moment.
struct Track {
    /// Its nearest samples, unless a closed tick without it comes first.
    std::optional<Tick> from, to;
    bool has_left = false;
};

Track track_of(const History& history, std::size_t ring, Tick tick) {
    const auto has = [&](Tick at) { return history.head_in(ring, at) != nullptr; };
    const auto before = first_known(history, tick, -1, has), after = first_known(history, tick + 1, 1, has);
    Track track;
    if (before && has(*before)) track.from = before;
    if (after && has(*after)) track.to = after;
    track.has_left = before && !track.from;
    return track;
}

Placement best_placement(const Track& track, MatchTime time, const ViewLimits& limits) {
    if (!track.from || time.tick() - *track.from > max_placement_ticks) return absent;
    const Placement hold{static_cast<std::uint8_t>(time.tick() - *track.from), 0};
    if (time != MatchTime::at(*track.from) && track.to && *track.to - time.tick() <= max_placement_ticks) {
        const Placement pair{hold.back, static_cast<std::uint8_t>(*track.to - time.tick())};
        if (is_within(limits, pair, time)) return pair;
    }
    return is_within(limits, hold, time) ? hold : absent;
}

/// The placement that suits every body, when the nearest ticks with any samples are whole.
std::optional<Placement> whole_placement(const History& history, MatchTime time, const ViewLimits& limits) {
    const auto has = [&](Tick at) { return history.sample_count(at) > 0; };
    const Track ticks{first_known(history, time.tick(), -1, has),
                      first_known(history, time.tick() + 1, 1, has)};
    if (!ticks.from || !history.is_closed(*ticks.from)) return std::nullopt;
    if (ticks.to && !history.is_closed(*ticks.to)) return std::nullopt;
    const Placement placement = best_placement(ticks, time, limits);
    return placement.absent ? std::nullopt : std::optional(placement);
}

/// `absent` only when no body can be placed. Of equals, the one with the nearest samples.
Placement commonest_placement(const History& history, MatchTime time, const ViewLimits& limits) {
    struct Tally {
        Placement placement;
        std::size_t bodies;
    };
    // With more kinds than this the overrides overflow, whichever is chosen.
    FixedVector<Tally, max_overrides + 1> tallies;
    for (std::size_t ring = 0; ring < history.rings().size(); ++ring) {
        const Placement best = best_placement(track_of(history, ring, time.tick()), time, limits);
        if (best.absent) continue;
        Tally* same = std::find_if(tallies.begin(), tallies.end(),
                                   [&](const Tally& tally) { return tally.placement == best; });
        if (same == tallies.end()) {
            tallies.push_back({best, 1});
        } else {
            ++same->bodies;
        }
    }
    if (tallies.empty()) return absent;
    const auto better = [](const Tally& a, const Tally& b) {
        return std::tie(b.bodies, a.placement.back, a.placement.ahead) <
               std::tie(a.bodies, b.placement.back, b.placement.ahead);
    };
    return std::min_element(tallies.begin(), tallies.end(), better)->placement;
}

/// Whether the view's own placement gives a body its `best`, here and in a history that lost nothing.
bool is_placed_well(const History& history, std::size_t ring, const Track& track, const Placement& best,
                    const View& view) {
    if (best == view.placement) return true;
    const Tick from = view.placement.from(view.time), to = view.placement.to(view.time);
    if (history.head_in(ring, from) == nullptr)
        return best.absent && (track.has_left || history.is_closed(from));
    return track.from == from && !track.to && history.is_closed(to) && history.head_in(ring, to) == nullptr;
}

/// Whether a body's sample at `tick` was lost, rather than never made.
bool was_lost(const History& history, std::size_t ring, Tick tick) {
    if (history.head_in(ring, tick) != nullptr) return false;
    const Track track = track_of(history, ring, tick);
    return track.from && track.to &&
           is_continuous(*history.head_in(ring, *track.from), *history.head_in(ring, *track.to));
}

}  // namespace

ChosenView choose_view(const History& history, MatchTime time, const ViewLimits& limits) {
    if (const auto whole = whole_placement(history, time, limits)) return {{time, *whole, {}}, true};

    ChosenView chosen{{time, commonest_placement(history, time, limits), {}}, true};
    View& view = chosen.view;
    // A history that lost nothing would still place its doors.
    if (view.placement.absent) return {view, false};

    const Tick from = view.placement.from(time);
    std::size_t accounted_for = history.sample_count(from);
    for (std::size_t ring = 0; ring < history.rings().size(); ++ring) {
        const RingTable::Ring& owner = history.rings()[ring];
        if (owner.entity == EntityId::none) continue;
        const Track track = track_of(history, ring, time.tick());
        const Placement best = best_placement(track, time, limits);
        if (is_placed_well(history, ring, track, best, view)) continue;
        if (!view.overrides.push_back({owner.entity, best})) chosen.exact = false;
        if (best.absent && owner.has_boxes) chosen.exact = false;
        if (was_lost(history, ring, from)) ++accounted_for;
    }
    // Any other body on the roster is one that the view would place without the viewer having seen it.
    if (!history.is_closed(from) && history.roster_size(from) != accounted_for) chosen.exact = false;
    std::sort(view.overrides.begin(), view.overrides.end(),
              [](const Override& a, const Override& b) { return a.entity < b.entity; });
    return chosen;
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
