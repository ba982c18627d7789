#pragma once

#include "tools/replay/replay.hpp"

// What `hantei replay` writes for other programs. docs/recordings.md lists the keys and the columns.

namespace hantei {

/// The game that judged the replay, and the one that was recorded. They may be the same.
struct ReplayGames {
    const Game& replayed;
    const Game& recorded;
};

// Each ends with its line break. A record needs its analysis.
[[nodiscard]] std::string json_line(const AttackRecord& record, const ReplayGames& games);
[[nodiscard]] std::string csv_header();
[[nodiscard]] std::string csv_row(const AttackRecord& record, const ReplayGames& games);
[[nodiscard]] std::string json_report(const Opening& opening, const ReplaySummary& summary);

/// A quoted field that a spreadsheet shows as text and never runs as a formula.
[[nodiscard]] std::string csv_text(const std::string& text);

}  // namespace hantei
