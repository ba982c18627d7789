#pragma once

#include <deque>

#include "client-sim/oracle/oracle.hpp"

namespace hantei::sim {

/// The recent hazards of a match, for `max_stacks`: a body that is in that many of one weapon takes no other.
/// No screen shows which of them came first, so a body that as many others may reach is no sure hit.
class Stacks {
public:
    /// A hazard's course, in ticks, and whom it hits if it is alone.
    struct Burn {
        std::uint32_t weapon = 0;
        double from = 0, to = 0;
        Seen seen;
        /// Carried along for whoever scores it.
        Victims ruled;
    };

    explicit Stacks(const Game& game) : game_(game) {}

    [[nodiscard]] bool is_limited(const Act& act) const;
    void add(const Act& act, Seen seen, Victims ruled);
    /// Visits once each burn whose rivals must all have been added by this tick, less the victims that those
    /// may have taken. One that is left with none is marked `unchecked`.
    void drain(double tick, FunctionRef<void(const Burn&)> visit);

private:
    [[nodiscard]] double ticks(Millis span) const;
    [[nodiscard]] bool may_be_full(const Burn& burn, hantei_entity victim) const;

    const Game& game_;
    std::deque<Burn> burns_;
    /// How many at the front have been visited. They stay for as long as they can be rivals.
    std::size_t drained_ = 0;
};

}  // namespace hantei::sim
