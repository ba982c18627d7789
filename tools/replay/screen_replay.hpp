#pragma once

#include <memory>

#include "shared/judge/live_attack.hpp"
#include "tools/replay/attack_record.hpp"

namespace hantei {

/// Judges a clamped or refused attack again, in the view that it asked for and with no rule of admission.
/// That is what its client predicted. It follows a live attack up to its first hit.
class ScreenReplay {
public:
    /// A live attack is followed for this long at most.
    static constexpr Millis longest{10'000};

    /// Null if the history lacks the view. `values` have the charge that admission found.
    /// `judged_as` is the attacker after the clamp, if admission got that
    /// far. The game and the history must outlive the result.
    [[nodiscard]] static std::unique_ptr<ScreenReplay> begin(const AttackRecord& record,
                                                             const AttackValues& values,
                                                             const std::optional<Attacker>& judged_as,
                                                             SpreadSeed seed, const Game& game,
                                                             const History& history);
    ScreenReplay(const Game& game, const History& history) : game_(game), history_(history) {}

    /// Takes the steps that the history allows, and returns whether it is done. `updates` are all that have
    /// arrived so far, and `is_last` says that no more will.
    [[nodiscard]] bool advance(std::span<const Arrival> updates, bool is_last);
    [[nodiscard]] const ScreenResult& result() const { return result_; }

private:
    void take(const Ruling& ruling);

    const Game& game_;
    const History& history_;
    std::optional<LiveAttack> live_;
    MatchTime began_;
    std::size_t next_update_ = 0;
    ScreenResult result_;
};

}  // namespace hantei
