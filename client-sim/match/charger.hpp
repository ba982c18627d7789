#pragma once

#include <optional>
#include <utility>

#include "client-sim/dice.hpp"
#include "shared/game/weapon.hpp"

namespace hantei::sim {

/// Draws a bow or cooks a grenade, for a time that differs from attack to attack. It counts the charge by the
/// game's rules and asks the library nothing. Times are the client's clock, in milliseconds.
class Charger {
public:
    enum class Action : std::uint8_t { wait, begin, release };

    /// For a frame in which the player wants to attack. The weapon's cooldown is over at `ready_ms`.
    [[nodiscard]] Action decide(const Charge& charge, double now_ms, double ready_ms, double backdating_ms,
                                Dice& dice) {
        if (!wanted_ms_) {
            const bool is_quick = dice.chance(chance_to_skip);
            wanted_ms_ = is_quick ? 0 : dice.between(0, longest_share) * full_ms(charge);
        }
        // After a death its last attack may have been refused, and so have begun no cooldown.
        if (was_dropped_ && now_ms < ready_ms) return Action::wait;
        if (*wanted_ms_ > 0 && !began_ms_) return Action::begin;
        // Soon after the cooldown the library would date the attack back, which would upset the count.
        const bool was_ready =
            std::exchange(is_ready_, now_ms >= ready_ms) && now_ms > ready_ms + backdating_ms;
        return was_ready && held_ms(now_ms, ready_ms) >= *wanted_ms_ ? Action::release : Action::wait;
    }

    void began(double now_ms) { began_ms_ = now_ms; }

    [[nodiscard]] double charge_ms(const Charge& charge, double now_ms, double ready_ms) const {
        return std::min(held_ms(now_ms, ready_ms), full_ms(charge));
    }

    /// The player has let go without attacking. The match may still count that charge, so the next attack
    /// begins anew.
    void drop() {
        began_ms_.reset();
        is_ready_ = false;
        was_dropped_ = true;
    }

private:
    /// An attack with no charge at all, and how far past a full one a player may hold on.
    static constexpr double chance_to_skip = 0.15, longest_share = 1.2;

    [[nodiscard]] static double full_ms(const Charge& charge) {
        return static_cast<double>(charge.full.count());
    }
    [[nodiscard]] double held_ms(double now_ms, double ready_ms) const {
        return began_ms_ ? std::max(now_ms - std::max(*began_ms_, ready_ms), 0.0) : 0;
    }

    std::optional<double> wanted_ms_, began_ms_;
    bool is_ready_ = false, was_dropped_ = false;
};

}  // namespace hantei::sim
