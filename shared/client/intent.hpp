#pragma once

#include "shared/judge/attack.hpp"

namespace hantei {

/// An attack as a game asks for it. The library adds the number and the times.
struct Intent {
    EntityId attacker = EntityId::none;
    /// One of the game's.
    WeaponIndex weapon = 0;
    Aim aim;
    std::optional<Claim> claim;
    /// Claims what a client predicts, if that is exact.
    bool claims_prediction = false;
    AttackValues values{};
    std::uint64_t tag = 0;
};

}  // namespace hantei
