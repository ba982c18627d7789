#pragma once

#include "shared/history/history.hpp"
#include "shared/judge/ruling.hpp"

namespace hantei {

/// Victims on their own timelines. What a player does as it sees some moment reaches its samples one lag
/// later, so a dodge or a block that shows within that lag was in time on its screen.
class Defenders {
public:
    using LagOf = FunctionRef<Duration(EntityId)>;

    /// For a shot, or for a step, that runs from `from` to `to`. No lag counts for more than `cap`. Both
    /// references must outlive it.
    Defenders(const History& history, const LagOf& lag_of, Duration cap, MatchTime from, MatchTime to)
        : history_(history), lag_of_(lag_of), cap_(cap), from_(from), to_(to) {}

    /// Whether this life has a sample that passes `test`, after the start and within its lag and `extra`.
    [[nodiscard]] bool finds(EntityId entity, std::uint16_t life, Duration extra,
                             FunctionRef<bool(const PoseHead&)> test) const;
    [[nodiscard]] bool dodges(EntityId entity, std::uint16_t life) const {
        return finds(entity, life, {},
                     [](const PoseHead& head) { return (head.flags & pose_flags::invulnerable) != 0; });
    }
    /// Whether a body that these contacts hurt can still defend itself, in a tick that has not closed.
    [[nodiscard]] bool can_yet_defend(const Contacts& contacts, Duration extra) const;
    /// Whether `finds` has found anything, which no client can have predicted.
    [[nodiscard]] bool has_found() const { return has_found_; }

private:
    /// Nothing for a body that has no lag.
    [[nodiscard]] std::optional<Tick> last_tick(EntityId entity, Duration extra) const;

    const History& history_;
    const LagOf& lag_of_;
    Duration cap_;
    MatchTime from_, to_;
    mutable bool has_found_ = false;
};

}  // namespace hantei
