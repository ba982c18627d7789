#pragma once

#include "base/core/instant.hpp"

namespace hantei {

/// The longest that a client or a host keeps its acknowledgements to itself, unless `packet_hz` is lower
/// still.
inline constexpr Millis max_ack_delay{125};

}  // namespace hantei
