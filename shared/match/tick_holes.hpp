#pragma once

#include <vector>

#include "shared/history/history.hpp"

namespace hantei {

/// The holes in a match's history: ticks older than the newest that the host has sent, and that are still on
/// their way. A tick that the host never sent is no hole, since nothing will fill it.
class TickHoles {
public:
    /// The history must outlive them.
    explicit TickHoles(const History& history) : history_(history) { ticks_.reserve(history.shape().ticks); }

    [[nodiscard]] bool empty() const { return ticks_.empty(); }
    [[nodiscard]] std::optional<Tick> oldest() const {
        return empty() ? std::nullopt : std::optional(ticks_.front());
    }
    [[nodiscard]] bool contains(Tick tick) const { return std::ranges::binary_search(ticks_, tick); }
    [[nodiscard]] bool any_from(Tick tick) const { return !empty() && ticks_.back() >= tick; }
    /// Whether a hole is among the snapshots that place bodies between these times. Those reach out to the
    /// nearest snapshot on each side that the host has sent.
    [[nodiscard]] bool any_snapshot_around(MatchTime from, MatchTime to) const;

    /// Adds the ticks in (`after`, `last`], as far as the history reaches. `after` is beyond every hole.
    void add(Tick after, Tick last);
    /// Removes the ticks in (`after`, `last`].
    void remove(Tick after, Tick last) {
        std::erase_if(ticks_, [&](Tick hole) { return hole > after && hole <= last; });
    }
    void remove_before(Tick tick) { remove(Tick{-1}, tick - 1); }
    void clear() { ticks_.clear(); }

private:
    const History& history_;
    /// In rising order.
    std::vector<Tick> ticks_;
};

}  // namespace hantei
