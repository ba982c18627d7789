#include "protocol/session/start_time.hpp"

#include <cstdlib>
#include <utility>

namespace hantei {
namespace {

std::int64_t offset_s(Instant now, std::uint64_t unix_s) {
    return static_cast<std::int64_t>(unix_s) -
           std::chrono::floor<std::chrono::seconds>(now.time_since_epoch()).count();
}

}  // namespace

StartTime::StartTime(std::uint64_t start_unix_s, Instant start_at, std::uint32_t token_lifetime_s)
    : start_unix_s_(start_unix_s),
      lifetime_s_(token_lifetime_s),
      start_offset_s_(offset_s(start_at, start_unix_s)) {}

void StartTime::observe(Instant now, std::uint64_t unix_s) {
    // Both clocks are read in whole seconds, so the offset is good to 1 s. A difference within that is no
    // step, and a step is rounded toward the later start.
    const std::int64_t difference_s = offset_s(now, unix_s) - start_offset_s_;
    step_s_ = std::abs(difference_s) <= 1 ? 0 : difference_s + 1;
}

bool StartTime::may_predate(std::uint64_t expires_unix_s) const {
    const std::uint64_t last_unix_s = start_unix_s_ + lifetime_s_;
    if (expires_unix_s > start_unix_s_ && expires_unix_s <= last_unix_s) return true;
    return std::cmp_less_equal(expires_unix_s, static_cast<std::int64_t>(last_unix_s) + step_s_);
}

}  // namespace hantei
