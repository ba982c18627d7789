#pragma once

#include "shared/match/verdict.hpp"

namespace hantei {

/// How much of a verdict a peer is told, by the game's `audience`.
enum class VerdictDetail : std::uint8_t {
    all,
    /// All of this verdict, but perhaps none of the attack's other verdicts.
    part,
    /// The verdict without its contacts.
    outcome,
    nothing,
};

/// What one peer is told of one verdict.
struct Disclosure {
    VerdictDetail detail = VerdictDetail::all;
    /// The peer is a bystander, and is told no more of a contact than it takes to show it.
    bool is_summary : 1 = false;
    /// It touched a body that the attacker's client had not been sent.
    bool is_inexact : 1 = false;
    /// The peer must not learn where the attack started.
    bool hides_launch : 1 = false;
    /// One bit for each contact whose place the peer must not learn.
    std::uint16_t hidden = 0;
};

/// Whether a summary keeps a contact. One that is hidden stays only if it killed, for the game's scores.
[[nodiscard]] inline bool is_in_summary(const RuledContact& ruled, bool is_hidden) {
    return ruled.contact.kind != ContactKind::crossed &&
           (!is_hidden || (ruled.dealt > 0 && ruled.health == 0));
}

/// Removes from a verdict what its reader is not told.
void disclose(Verdict& verdict, const Disclosure& disclosure);

}  // namespace hantei
