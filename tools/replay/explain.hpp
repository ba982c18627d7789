#pragma once

#include "tools/replay/attack_record.hpp"

namespace hantei {

/// What happened to an attack, in plain words. Names from the game are in it as they are, unescaped.
struct Explanation {
    /// One sentence for someone who is no engineer: what the attacker saw, what was ruled, and why they
    /// differ.
    std::string answer;
    /// The attack's id, its attacker and its verdict, in the API's terms.
    std::string headline;
    /// A sentence or two each: its times, then its contacts, its nearest capsule or the rule that refused it.
    std::vector<std::string> lines;
    /// For each of the first few victims, whether it had taken cover, dodged or blocked when the server
    /// ruled.
    std::vector<std::string> victims;
};

/// Explains the replayed verdict, and says so if the recorded one differs. The record needs its miss
/// analysis.
[[nodiscard]] Explanation explain(const AttackRecord& record, const Game& game);

/// The rule that refused this attack, with its numbers.
[[nodiscard]] std::string explain(const Rejection& rejection, const Attack& attack, const Game& game);

/// A few words, such as "hit: body 7 head, 60.0 damage" or "refused: cooldown".
[[nodiscard]] std::string summarise(const std::vector<Verdict>& verdicts, const Game& game);

}  // namespace hantei
