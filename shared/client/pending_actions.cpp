#include "shared/client/pending_actions.hpp"

namespace hantei {

PlayerAction* PendingActions::find_unsent(FunctionRef<bool(const PlayerAction&)> test) {
    for (std::size_t i = 0; i < actions_.size(); ++i) {
        if (!sent_at_[i] && test(actions_[i])) return &actions_[i];
    }
    return nullptr;
}

void PendingActions::acknowledge(AttackNumber next) {
    while (!actions_.empty() && as_attack(actions_.front()).number < next) {
        actions_.erase(actions_.begin());
        sent_at_.erase(sent_at_.begin());
    }
}

void PendingActions::for_each_packet(Instant now, Nanos timeout,
                                     FunctionRef<void(std::span<const PlayerAction>, bool)> send) {
    const std::span<const PlayerAction> all = actions_;
    const bool is_overdue = !all.empty() && now - sent_at_.front().value_or(now) > timeout;
    std::size_t first = 0;
    const auto sent = static_cast<std::size_t>(
        std::ranges::count_if(sent_at_, [](const auto& at) { return at.has_value(); }));
    while (!is_overdue && first < sent) {
        const std::size_t newest = all.size() - wire_cost::count_that_fit(all.subspan(first));
        if (newest == first) break;
        first = std::min(newest, sent);
    }
    for (std::optional<Instant>& sent_at : sent_at_) {
        if (!sent_at || is_overdue) sent_at = now;
    }
    for (bool is_last = false; !is_last;) {
        const std::size_t count = wire_cost::count_that_fit(all.subspan(first));
        is_last = first + count == all.size();
        send(all.subspan(first, count), is_last);
        first += count;
    }
}

}  // namespace hantei
