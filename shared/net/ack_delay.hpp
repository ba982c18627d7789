#pragma once

#include <algorithm>

#include "shared/game/rules.hpp"

namespace hantei {

/// The longest that a client or a host goes without a packet, unless `packet_hz` is lower still. Each packet
/// has a commitment, and a floor that lagged by more than the rewind margin would stop no backtracking.
[[nodiscard]] inline Millis max_ack_delay(const TimeRules& rules) {
    return std::min(rules.rewind_margin, Millis{125});
}

}  // namespace hantei
