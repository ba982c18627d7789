#pragma once

#include <map>

#include "server/core/shard.hpp"

namespace hantei {

/// Logs what a shard does. Packets can cause any of it, so each kind of line is rate-limited.
class ShardLog {
public:
    void event(const ShardEvent& event, Instant now);
    /// One line with the datagrams dropped since the last call, and one with the lines held back, if any
    /// were.
    void summarise(const Shard& shard);

private:
    RateLimit comings_and_goings_{200, 2000};
    RateLimit warnings_{10, 50};
    std::uint64_t held_back_ = 0;
    std::map<std::string_view, std::uint64_t> drops_;
};

}  // namespace hantei
