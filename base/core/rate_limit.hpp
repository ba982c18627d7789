#pragma once

#include <algorithm>
#include <cstdint>

#include "base/core/instant.hpp"

namespace hantei {

/// A token bucket, kept as the instant at which it will be full again, so that it needs no refilling.
class RateLimit {
public:
    /// No limit.
    RateLimit() = default;
    /// Starts full. Zero counts as one in either argument.
    RateLimit(std::uint32_t per_second, std::uint32_t burst)
        : cost_(Nanos(std::chrono::seconds(1)) / std::max(per_second, 1U)),
          depth_(cost_ * std::max(burst, 1U)) {}

    /// Takes one token. Returns false, and changes nothing, if there is none.
    [[nodiscard]] bool take(Instant now) {
        if (cost_ == Nanos::zero()) return true;
        const Instant full_at = std::max(full_at_, now) + cost_;
        if (full_at - now > depth_) return false;
        full_at_ = full_at;
        return true;
    }

private:
    Nanos cost_{};
    Nanos depth_{};
    Instant full_at_ = Instant::min();
};

}  // namespace hantei
