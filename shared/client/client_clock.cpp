#include "shared/client/client_clock.hpp"

#include "shared/match/pose_jitter_buffer.hpp"

namespace hantei {
namespace {

constexpr int samples_needed = 5;
/// If the link is lopsided, half a round trip overshoots. Capping it keeps fire times out of the future.
constexpr Millis max_one_way{50};
/// The match's clock jitters this much with its host's ticks.
constexpr Millis stamp_jitter{20};
/// An offset that is further than this from its target steps there.
constexpr Millis step_threshold{100};
constexpr Millis gentle_step_back{400};
/// This many snapshots in a row, all this far to one side of the median, mean that the delay has changed.
constexpr std::size_t run_length = 4;
constexpr Millis run_distance{40};
/// The dates of poses allow for a round trip of at most this much more than the quickest one.
constexpr Millis max_queueing{60};
/// The match refuses a pose that is 500 ms early.
constexpr Millis max_pose_lead{490};
/// How long after a gap between frames the snapshots can still expose it as a jump.
constexpr Millis jump_evidence{1000};

Duration divide(Duration span, std::int64_t divisor) {
    return {span.fractions / divisor};
}

}  // namespace

MatchTime SlewedOffset::advance(MatchTime local, Duration target) {
    const Duration behind = target - offset_.value_or(target), ahead = Duration{} - behind;
    const Duration step_back = rate_.duration(is_gentle_ ? gentle_step_back : step_threshold);
    if (!offset_ || behind > rate_.duration(step_threshold) || ahead > step_back) {
        offset_ = target;
    } else {
        // 5 % follows jitter unseen. A larger error is a change of delay or of pace, and gets 25 %.
        const bool is_quick = !is_gentle_ && std::max(behind, ahead) > rate_.duration(stamp_jitter);
        const Duration most = divide(local - advanced_at_, is_quick ? 4 : 20);
        offset_ = std::clamp(target, *offset_ - most, *offset_ + most);
    }
    advanced_at_ = local;
    return local + *offset_;
}

void PresentEstimate::add(MatchTime stamp, Duration rtt, MatchTime local) {
    const Exchange added{local, rtt, stamp - local};
    const auto lies_above = [&](const Exchange& high, const Exchange& low) {
        return high.least_offset > low.least_offset + low.rtt + rate_.duration(stamp_jitter);
    };
    // The two clocks may drift apart by 2 %, so an exchange grows as uncertain as one that was 4 % of its age
    // slower. One that the new exchange contradicts is from before a hitch or a jump.
    const bool is_better = rtt <= best_.rtt + divide(local - best_.local, 25);
    if (count_ == 0 || is_better || lies_above(best_, added) || lies_above(added, best_)) best_ = added;
    count_ = std::min(count_ + 1, samples_needed);
}

std::optional<Duration> PresentEstimate::offset() const {
    if (count_ < samples_needed) return std::nullopt;
    return best_.least_offset + one_way(best_.rtt);
}

Duration PresentEstimate::one_way(Duration rtt) const {
    return std::min(divide(rtt, 2), rate_.duration(max_one_way));
}

void SnapshotEstimate::add(Tick tick, MatchTime local) {
    if (tick <= newest_) return;
    const Duration offset = MatchTime::at(tick) - local;
    // Of a backlog that is read at once, only the newest says when snapshots arrive.
    const bool is_backlog = median_ && local - newest_at_ < rate_.duration(Millis{1}) &&
                            *median_ - offsets_.back() > rate_.duration(run_distance);
    if (is_backlog) offsets_.pop_back();
    newest_ = tick;
    newest_at_ = local;
    if (offsets_.full()) offsets_.erase(offsets_.begin());
    offsets_.push_back(offset);
    if (!median_ && offsets_.size() < samples_needed) return;

    const Duration middle = median_.value_or(offset), far = rate_.duration(run_distance);
    const auto run = std::span(offsets_).last(std::min(run_length, offsets_.size()));
    // A snapshot can be late by chance, but not early.
    const std::size_t kept = offset - middle > rate_.duration(step_threshold) ? 1
                             : std::ranges::max(run) < middle - far || std::ranges::min(run) > middle + far
                                 ? run.size()
                                 : offsets_.size();
    while (offsets_.size() > kept) {
        offsets_.erase(offsets_.begin());
    }
    auto sorted = offsets_;
    Duration* median = sorted.begin() + sorted.size() / 2;
    std::nth_element(sorted.begin(), median, sorted.end());
    median_ = *median;
}

ClientClocks::ClientClocks(const TimeRules& rules, Instant now)
    : rules_(&rules),
      local_at_(now),
      present_(rules.tick_rate),
      snapshots_(rules.tick_rate),
      clock_(rules.tick_rate, false),
      view_(rules.tick_rate, false),
      poses_(rules.tick_rate, true) {}

MatchTime ClientClocks::local(Instant now) const {
    return MatchTime{} + rules_->tick_rate.duration(local_ + pace_.scale(now - local_at_));
}

void ClientClocks::add_snapshot(Tick tick, Pace pace, Instant now) {
    if (tick <= newest_) return;
    newest_ = tick;
    local_ += pace_.scale(std::max(now, local_at_) - local_at_);
    local_at_ = std::max(now, local_at_);
    pace_ = pace;
    snapshots_.add(tick, local(now));
}

std::optional<FrameTimes> ClientClocks::begin_frame(Instant now) {
    const auto snapshots = snapshots_.offset();
    if (!snapshots) return std::nullopt;
    const TickRate rate = rules_->tick_rate;
    if (gap_ && now - gap_->at > jump_evidence) gap_.reset();
    if (frame_ && now - frame_at_ > step_threshold) gap_ = {now, duration(now - frame_at_), frame_offset_};
    frame_at_ = now;
    frame_offset_ = *snapshots;
    // From here on no snapshot can date a change of pace before this frame.
    local_ += pace_.scale(std::max(now, local_at_) - local_at_);
    local_at_ = std::max(now, local_at_);

    const MatchTime newest = MatchTime::at(newest_);
    FrameTimes times{
        std::min(view_.advance(local(now), *snapshots - rate.duration(rules_->interpolation)), newest)};
    if (const auto present = present_.offset()) {
        // After a gap the estimate may be wrong by the whole gap. The clock then waits where no attack can
        // reach the match too early, since the match is a round trip past the newest snapshot by the time it
        // arrives.
        const Duration safe_lead = rate.duration(rules_->max_future) + present_.quickest_trip();
        const Duration lead = gap_ ? std::min(safe_lead, max_clock_lead(*rules_)) : max_clock_lead(*rules_);
        times.clock = std::min(clock_.advance(local(now), *present), newest + lead);
        if (frame_) times.clock = std::max(times.clock, frame_->clock);
        // The host's link to the server can be slower than its link to this client.
        times.view = std::min(times.view, *times.clock);
    }
    if (frame_) times.view = std::max(times.view, frame_->view);
    if (times.clock) times.clock = std::max(*times.clock, times.view);
    return frame_ = times;
}

std::optional<MatchTime> ClientClocks::date_poses(Nanos rtt, Instant now) {
    const auto present = present_.offset();
    if (!present) return std::nullopt;
    const TickRate rate = rules_->tick_rate;
    // These dates slew back slowly, so following a spike in the round trip would keep the body late for
    // seconds.
    const Duration trip = std::min(duration(rtt), present_.quickest_trip() + rate.duration(max_queueing));
    // The estimate of the present already includes the way from the server.
    const Duration lead = trip - present_.one_way(trip) + rate.duration(owner_pose_delay(*rules_));
    // After an outage every recent exchange is slow, but the queue that made it so can be gone at once.
    // Only a game that takes views older than the default has players who are steadily that far away.
    const Millis further = std::max(rules_->max_view_age - TimeRules{}.max_view_age, Millis{0});
    const Duration latest = present_.least_offset() + rate.duration(max_pose_lead + further);
    // Even this limit is reached by slewing, since dates that stepped back would make the body look too fast.
    return poses_.advance(local(now), std::min(*present + lead, latest));
}

bool ClientClocks::take_forward_jump() {
    if (!gap_ || gap_->is_reported || gap_->offset - frame_offset_ < gap_->length - divide(gap_->length, 4))
        return false;
    gap_->is_reported = true;
    poses_.restart();
    return true;
}

}  // namespace hantei
