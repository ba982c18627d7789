#pragma once

#include <vector>

#include "shared/match/admission.hpp"

namespace hantei {

/// How many of one player's attacks can wait for their ticks at once.
inline constexpr std::size_t max_parked_per_player = 32;

/// Admitted attacks and steers that wait for ticks to close. Each player's leave in the order that they came.
class ParkedAttacks {
public:
    explicit ParkedAttacks(std::uint32_t max_players);

    /// Fails if the player's share is full, or the part of the queue that is open to all.
    [[nodiscard]] RuleCheck park(const Admission& admission, Instant deadline);
    /// Offers each player's oldest to `judge(admission, is_past_deadline)`, and goes on to that player's next
    /// for as long as it returns true. It must return true for one that is past its deadline.
    void release(Instant now, FunctionRef<bool(const Admission&, bool)> judge);
    /// Drops those for which `drop` returns true.
    void remove_if(FunctionRef<bool(const Admission&)> drop);

    /// The oldest view time among those that the player has waiting, if it has any.
    [[nodiscard]] std::optional<MatchTime> oldest_view_of(PlayerId player) const;
    [[nodiscard]] Instant next_deadline() const {
        return queue_.empty() ? Instant::max() : queue_.front().deadline;
    }

private:
    struct Parked {
        Admission admission;
        Instant deadline;
    };

    /// In order of arrival.
    std::vector<Parked> queue_;
};

}  // namespace hantei
