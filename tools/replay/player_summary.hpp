#pragma once

#include <map>

#include "shared/game/game.hpp"
#include "tools/replay/attack_record.hpp"

namespace hantei {

/// Cells of text, row by row.
using TextRows = std::vector<std::vector<std::string>>;

/// One player's attacks, counted.
struct PlayerReport {
    PlayerId player{};
    /// Under `PlayerSummary::columns`: the whole, and each period in which it attacked.
    std::vector<std::string> total;
    TextRows periods;
    /// Sentences: the causes of its clamps, refusals and inexact predictions, and what each points to.
    std::vector<std::string> notes;
};

/// Counts each player's attacks over time, so that a bad link can be told from a cheat. It needs no analysis.
class PlayerSummary {
public:
    /// The game must outlive it.
    explicit PlayerSummary(const Game& game) : game_(game) {}

    void add(const AttackRecord& record);
    [[nodiscard]] static std::vector<std::string> columns();
    /// Every player has the same periods, of which there are at most `max_periods`.
    [[nodiscard]] std::vector<PlayerReport> reports(std::size_t max_periods = 12) const;

private:
    struct Counts {
        std::uint64_t attacks = 0, hits = 0, lossy = 0, clamped = 0, refused = 0, disputed = 0, inexact = 0;
        double least_rtt_ms = INFINITY, most_rtt_ms = 0, summed_rtt_ms = 0;

        void add(const Counts& other);
        [[nodiscard]] std::vector<std::string> row(std::string name) const;
    };
    struct Player {
        /// By whole seconds of match time.
        std::map<std::int64_t, Counts> seconds;
        std::map<Reason, std::uint64_t> refusals;
        std::map<ClampCause, std::uint64_t> clamps;
        std::map<Inexact, std::uint64_t> inexact;
        /// The display name that it had last.
        std::string name;
    };

    [[nodiscard]] static std::vector<std::string> notes_on(const Player& player);

    const Game& game_;
    std::map<PlayerId, Player> players_;
};

}  // namespace hantei
