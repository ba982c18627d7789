#include "shared/match/parked_attacks.hpp"

namespace hantei {
namespace {

/// So many of a player's attacks can always wait, however many others have parked.
constexpr std::size_t assured_per_player = 8;

}  // namespace

ParkedAttacks::ParkedAttacks(std::uint32_t max_players) {
    // One half is open to all, and the other is kept for the assured places.
    queue_.reserve(2 * (max_parked_per_player + assured_per_player * max_players));
}

RuleCheck ParkedAttacks::park(const Admission& admission, Instant deadline) {
    const auto is_own = [&](const Parked& parked) { return parked.admission.sender == admission.sender; };
    const auto own = static_cast<std::size_t>(std::count_if(queue_.begin(), queue_.end(), is_own));
    if (own == max_parked_per_player) return Rejection::of_numbers(Rule::too_many_parked, own, own);
    if (queue_.size() >= queue_.capacity() / (own < assured_per_player ? 1 : 2))
        return Rejection::of_numbers(Rule::too_many_parked, queue_.size(), queue_.size());
    queue_.push_back({admission, deadline});
    return {};
}

void ParkedAttacks::release(Instant now, FunctionRef<bool(const Admission&, bool)> judge) {
    auto kept = queue_.begin();
    for (const Parked& parked : queue_) {
        const auto is_own = [&](const Parked& other) {
            return other.admission.sender == parked.admission.sender;
        };
        const bool is_next = std::none_of(queue_.begin(), kept, is_own);
        if (!is_next || !judge(parked.admission, now >= parked.deadline)) *kept++ = parked;
    }
    queue_.erase(kept, queue_.end());
}

void ParkedAttacks::remove_if(FunctionRef<bool(const Admission&)> drop) {
    std::erase_if(queue_, [&](const Parked& parked) { return drop(parked.admission); });
}

std::optional<MatchTime> ParkedAttacks::oldest_view_of(PlayerId player) const {
    std::optional<MatchTime> oldest;
    for (const auto& [admission, deadline] : queue_) {
        const MatchTime view = admission.attack().view.time;
        if (admission.sender == player) oldest = std::min(oldest.value_or(view), view);
    }
    return oldest;
}

}  // namespace hantei
