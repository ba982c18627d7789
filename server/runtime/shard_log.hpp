#pragma once

#include <map>

#include "server/core/shard.hpp"

namespace hantei {

/// Logs a shard's events. Remote peers can trigger them all, so the lines are rate-limited.
class ShardLog {
public:
    void event(const ShardEvent& event, Instant now);
    /// Logs the datagrams dropped, the sessions ended, the verdicts skipped and the lines suppressed since
    /// the last call, if there were any.
    void summarise(const Shard& shard);

private:
    using Totals = std::map<std::string_view, std::uint64_t>;

    RateLimit joins_and_leaves_{200, 2000};
    RateLimit warnings_{10, 50};
    std::uint64_t suppressed_ = 0;
    /// The shard's counts at the last summary.
    Totals drops_, endings_;
    std::uint64_t skipped_ = 0;
};

}  // namespace hantei
