#pragma once

#include <cstdint>

#include "base/core/instant.hpp"

namespace hantei {

/// When the server started, on a wall clock that may have been set since. An earlier process may have
/// admitted any token that was minted before then.
class StartTime {
public:
    /// `start_at` is the steady clock's reading at the start.
    StartTime(std::uint64_t start_unix_s, Instant start_at, std::uint32_t token_lifetime_s);

    /// Measures how far the wall clock has stepped against the steady one since the start.
    void observe(Instant now, std::uint64_t unix_s);

    /// Whether a token could have been minted before the start by the clock as it is now, or could have been
    /// valid at the start by the clock as it was then.
    [[nodiscard]] bool may_predate(std::uint64_t expires_unix_s) const;

private:
    std::uint64_t start_unix_s_;
    std::uint32_t lifetime_s_;
    /// The wall clock minus the steady clock, at the start.
    std::int64_t start_offset_s_;
    /// Positive if the wall clock has been set forward.
    std::int64_t step_s_ = 0;
};

}  // namespace hantei
