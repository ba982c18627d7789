#include "shared/host/pace_meter.hpp"

#include <cmath>

namespace hantei {
namespace {

/// Long enough to hold several frames of a host that runs two or three ticks in each.
constexpr Millis window_length{150};
/// A window whose rate differs from the median by more than this share holds a hitch, or an earlier pace.
constexpr double outlier_share = 0.2;
/// A rate this near to `tick_hz` counts as exact. Clients follow so small a difference by slewing.
constexpr double real_time_share = 0.02;

double seconds(Nanos span) {
    return std::chrono::duration<double>(span).count();
}

}  // namespace

PaceMeter::PaceMeter(TickRate rate) : rate_(rate) {
    windows_.fill({seconds(window_length), seconds(window_length)});
}

void PaceMeter::add(Tick tick, Instant now) {
    if (!start_) start_ = {tick, now};
    if (now - start_->second < window_length) return;
    std::shift_right(windows_.begin(), windows_.end(), 1);
    windows_[0] = {rate_.seconds(Duration::ticks(tick - start_->first)), seconds(now - start_->second)};
    start_ = {tick, now};

    // A trimmed mean: of all the windows, those that are near the median of the newest five.
    std::array<double, 5> newest{};
    std::transform(windows_.begin(), windows_.begin() + newest.size(), newest.begin(),
                   [](const Window& w) { return w.ratio(); });
    std::sort(newest.begin(), newest.end());
    const double median = newest[newest.size() / 2];
    Window sum{};
    for (const Window& window : windows_) {
        if (std::abs(window.ratio() - median) > outlier_share * median) continue;
        sum = {sum.match_s + window.match_s, sum.real_s + window.real_s};
    }
    const double ratio = std::abs(sum.ratio() - 1) <= real_time_share ? 1 : sum.ratio();
    pace_.value = static_cast<std::uint16_t>(
        std::clamp<double>(std::round(ratio * Pace::real_time), Pace::slowest, Pace::fastest));
}

}  // namespace hantei
