#pragma once

#include "shared/judge/attack.hpp"

namespace hantei {

/// An order to end a live attack before its time. The attack may still end by itself first.
struct EarlyEnd {
    enum class Cause : std::uint8_t {
        player,
        host,
        /// Its attacker died, left, respawned or teleported.
        attacker_lost,
    };

    Cause cause{};
    Ending how{};
    /// When it takes effect, on the attack's own timeline.
    MatchTime time;
};

}  // namespace hantei
