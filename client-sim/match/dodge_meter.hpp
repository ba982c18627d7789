#pragma once

#include <map>

#include "client-sim/match/ledger.hpp"

namespace hantei::sim {

/// One of the game's own pose flags. An enemy has it from the start of its wind-up to the end of its move.
inline constexpr std::uint16_t clawing_flag = 1 << 14;
/// For how long a roll makes its body invulnerable.
inline constexpr Millis roll_duration{400};

/// A roll as its player made it. Times are in ticks.
struct Roll {
    /// What the frame in which it began drew. On that screen the body is safe from then on.
    double view = 0;
    /// The tick in which the player expects the host to apply it.
    double predicted = 0;
    bool is_cheaters = false;
};

/// Scores the host's claws against their victims' rolls. The oracle says when each claw reached each body,
/// which is also when the victim's screen showed that.
class DodgeMeter {
public:
    DodgeMeter(const Oracle& oracle, const Archive& archive, const Ledger& ledger, Report& report)
        : oracle_(oracle), archive_(archive), ledger_(ledger), report_(report) {}

    void clawed(std::uint64_t number, const Act& act);
    void rolled(hantei_entity body, const Roll& roll);
    /// For each verdict of the host's own attacks.
    void heard(const hantei_verdict& verdict);

    /// Scores the claws that are over.
    void settle();
    /// Those that have no verdict by now are lost.
    void close();
    [[nodiscard]] bool is_empty() const { return claws_.empty(); }
    /// The first tick that the archive must keep for the open claws, if there are any.
    [[nodiscard]] std::optional<std::int64_t> oldest_tick() const {
        return is_empty() ? std::nullopt
                          : std::optional(static_cast<std::int64_t>(claws_.begin()->second.act.view));
    }

private:
    struct Claw {
        Act act;
        Victims victims{};
        bool has_ended = false;
    };

    [[nodiscard]] double ticks(Millis span) const;
    void score(const Claw& claw);
    void score_victim(const Claw& claw, hantei_entity victim, const Window& contact);
    [[nodiscard]] bool was_respawned(hantei_entity body, double from, double to) const;
    [[nodiscard]] bool was_protected(hantei_entity victim, const Window& contact) const;

    const Oracle& oracle_;
    const Archive& archive_;
    const Ledger& ledger_;
    Report& report_;
    std::map<std::uint64_t, Claw> claws_;
    /// The last few of each body, in order.
    std::map<hantei_entity, std::deque<Roll>> rolls_;
};

}  // namespace hantei::sim
