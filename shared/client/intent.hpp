#pragma once

#include "shared/judge/attack.hpp"

namespace hantei {

/// An attack as a game asks for it. The library adds the number and the times.
struct Intent {
    EntityId attacker = EntityId::none;
    /// One of the game's.
    std::uint8_t weapon = 0;
    Aim aim;
    std::optional<Claim> claim;
    /// Claims what a client predicts, if that is exact.
    bool claims_prediction = false;
};

}  // namespace hantei
