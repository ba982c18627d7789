#include "shared/match/tick_holes.hpp"

namespace hantei {

bool TickHoles::any_snapshot_around(MatchTime from, MatchTime to) const {
    const std::int64_t interval = history_.shape().snapshot_interval;
    const auto is_read = [&](Tick hole) {
        if (hole.number % interval != 0) return false;
        // A closed snapshot between the hole and the span, or at the span's end, is read in its place.
        for (Tick tick = hole + interval; MatchTime::at(tick) <= from && tick <= history_.newest_tick();
             tick = tick + interval) {
            if (history_.is_closed(tick)) return false;
        }
        for (Tick tick = hole - interval; MatchTime::at(tick) >= to && tick >= history_.oldest_tick();
             tick = tick - interval) {
            if (history_.is_closed(tick)) return false;
        }
        return true;
    };
    return std::ranges::any_of(ticks_, is_read);
}

void TickHoles::add(Tick after, Tick last) {
    remove_before(history_.oldest_tick());
    for (Tick tick = std::max(after + 1, history_.oldest_tick()); tick <= last; tick = tick + 1) {
        ticks_.push_back(tick);
    }
}

}  // namespace hantei
