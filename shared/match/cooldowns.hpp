#pragma once

#include "shared/game/game.hpp"
#include "shared/judge/attack.hpp"

namespace hantei {

/// When each of one player's bodies may next use each cooldown group. The client and the match both keep
/// one, from the same fire times, so an honest client never makes an attack that the match finds too early.
class Cooldowns {
public:
    /// Fire times must not fall from one call to the next.
    [[nodiscard]] bool allows(const Attack& attack, const Game& game) const;
    void start(const Attack& attack, const Game& game);
    void clear() { running_.clear(); }

private:
    struct Cooldown {
        MatchTime ends;
        EntityId entity;
        std::uint8_t group;
    };

    FixedVector<Cooldown, 256> running_;
};

}  // namespace hantei
