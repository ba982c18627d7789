#include "shared/client/client_clock.hpp"

namespace hantei {
namespace {

constexpr int samples_needed = 5;
constexpr Millis max_sync_rtt{500};
constexpr Millis sync_memory{10'000};
/// If the link is lopsided, half a round trip overshoots. Capping it keeps fire times out of the future.
constexpr Millis max_one_way{50};
/// The match's clock jitters with its host's ticks.
constexpr Millis stamp_jitter{20};
constexpr Millis step_threshold{100};
constexpr int slew_divisor = 20;

MatchTime local_time(Instant now, TickRate rate) {
    return MatchTime{} + rate.duration(now.time_since_epoch());
}

}  // namespace

MatchTime SlewedClock::advance(Instant now, Duration target_offset) {
    if (!offset_ || target_offset - *offset_ > rate_.duration(step_threshold)) {
        offset_ = target_offset;
    } else {
        const Duration most = rate_.duration((now - advanced_at_) / slew_divisor);
        offset_ = std::clamp(target_offset, *offset_ - most, *offset_ + most);
    }
    advanced_at_ = now;
    return local_time(now, rate_) + *offset_;
}

void PresentEstimate::add(MatchTime stamp, Nanos rtt, Instant now) {
    if (rtt > max_sync_rtt) return;
    count_ = std::min(count_ + 1, samples_needed);
    const Sample added{now, rtt, stamp - local_time(now, rate_)};
    const auto lies_above = [&](const Sample& high, const Sample& low) {
        return high.least_offset > low.least_offset + rate_.duration(low.rtt + stamp_jitter);
    };
    // A sample that the new one contradicts is from before a hitch of the host's.
    const auto is_spent = [&](const Sample& old) {
        return old.rtt >= rtt || now - old.at > sync_memory || lies_above(old, added) ||
               lies_above(added, old);
    };
    best_.truncate(std::remove_if(best_.begin(), best_.end(), is_spent) - best_.begin());
    if (best_.full()) best_.pop_back();
    best_.push_back(added);
}

std::optional<Duration> PresentEstimate::offset() const {
    if (count_ < samples_needed) return std::nullopt;
    return best_.front().least_offset + rate_.duration(one_way(best_.front().rtt));
}

Nanos PresentEstimate::one_way(Nanos rtt) {
    return std::min<Nanos>(rtt / 2, max_one_way);
}

void SnapshotEstimate::add(Tick tick, Instant now) {
    if (tick <= newest_) return;
    newest_ = tick;
    if (offsets_.full()) offsets_.erase(offsets_.begin());
    offsets_.push_back(MatchTime::at(tick) - local_time(now, rate_));
    if (offsets_.size() < samples_needed) return;
    auto sorted = offsets_;
    Duration* middle = sorted.begin() + sorted.size() / 2;
    std::nth_element(sorted.begin(), middle, sorted.end());
    median_ = *middle;
}

}  // namespace hantei
