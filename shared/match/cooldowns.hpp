#pragma once

#include "shared/game/game.hpp"
#include "shared/judge/attack.hpp"

namespace hantei {

/// When each of one player's bodies may next use each cooldown group. The client and the match both keep
/// one, from the same fire times, so an honest client never makes an attack that the match finds too early.
class Cooldowns {
public:
    struct Cooldown {
        MatchTime ends;
        EntityId entity;
        std::uint8_t group;
    };
    using List = FixedVector<Cooldown, 256>;

    Cooldowns() = default;
    explicit Cooldowns(const List& running) : running_(running) {}

    /// When the attack could be made, if not yet. Fire times must not fall from one call to the next.
    [[nodiscard]] std::optional<MatchTime> blocked_until(const Attack& attack, const Game& game) const;
    [[nodiscard]] bool allows(const Attack& attack, const Game& game) const {
        return !blocked_until(attack, game);
    }
    void start(const Attack& attack, const Game& game);
    void clear() { running_.clear(); }
    [[nodiscard]] const List& running() const { return running_; }

private:
    List running_;
};

}  // namespace hantei
