#include "shared/match/verdict.hpp"

namespace hantei {

VerdictHead head_of(PlayerId player, const Attack& attack) {
    return {.number = attack.number,
            .asked = attack.view.time,
            .used = attack.view.time,
            .player = player,
            .attacker = attack.attacker,
            .weapon = attack.weapon,
            .values = attack.values,
            .tag = attack.tag};
}

VerdictHead head_of(const PoseRefusal& refusal) {
    return {.asked = refusal.time,
            .used = refusal.time,
            .player = refusal.player,
            .attacker = refusal.entity,
            .outcome = Outcome::refused,
            .reason = refusal.reason};
}

Verdict unanswered(const VerdictHead& attack) {
    Verdict verdict{attack, {}};
    verdict.head.outcome = Outcome::unanswered;
    verdict.head.reason = Reason::none;
    return verdict;
}

const char* name(Outcome outcome) {
    switch (outcome) {
        case Outcome::pending: return "pending";
        case Outcome::hit: return "hit";
        case Outcome::miss: return "miss";
        case Outcome::blocked: return "blocked";
        case Outcome::refused: return "refused";
        case Outcome::unanswered: return "unanswered";
    }
    return "unknown";
}

void Tally::add(const VerdictHead& verdict) {
    if (verdict.outcome == Outcome::pending) return;
    if (verdict.reason != Reason::none) ++reasons[static_cast<std::size_t>(verdict.reason)];
    ++attacks;
    hits += verdict.outcome == Outcome::hit ? 1 : 0;
    clamped += verdict.clamped ? 1 : 0;
    disputed += verdict.disputed ? 1 : 0;
}

}  // namespace hantei
