#pragma once

#include "tests/support/dice.hpp"
#include "tests/support/recorded_match.hpp"

namespace hantei::test {

/// A short recorded match around one attack of the first player's. A seed picks the weapon, the lag, what the
/// victim does, and what goes wrong. The simulator's bots and cheats never break most of these rules.
class Mishap : public Studio {
public:
    explicit Mishap(std::uint64_t seed);

    /// Seeds that differ by this much have the same thing go wrong.
    [[nodiscard]] static std::size_t kinds();

    /// When the victim became invulnerable, if it did.
    std::optional<int> dodge_ms;

private:
    using Script = void (*)(Mishap&);
    [[nodiscard]] static std::span<const Script> scripts();

    void direct_victim();
    /// A whole number of ticks, in milliseconds.
    [[nodiscard]] int any_ms(int least, int most);
    /// The next action, with the chosen weapon and at the chosen lag.
    [[nodiscard]] Attack next();
    void fire(const std::function<void(Attack&)>& change = [](Attack&) {});
    void order(const MatchCommand& command) { match.apply(instant(now_ms), command); }
    /// Plays on, while the players report what they draw.
    void play(double ms);
    /// Chooses a weapon that the script needs, in place of any.
    void take(WeaponIndex weapon) { weapon_ = weapon; }

    Dice dice_;
    WeaponIndex weapon_ = 0;
    int lag_ms_ = 0;
    bool is_silent_ = false;
    /// Changes the attacker's pose in each tick.
    std::function<void(int ms, std::vector<Pose>&)> attacker_ = [](int, std::vector<Pose>&) {};
};

}  // namespace hantei::test
