#include "shared/net/peer_state.hpp"

namespace hantei {

Hearing hearing(const PeerState& seat, const Verdict& verdict, Audience audience) {
    if (seat.role != Role::player) return Hearing::all;
    if (seat.player() == verdict.head.player) {
        if (audience != Audience::host) return Hearing::all;
        return verdict.head.outcome == Outcome::pending ? Hearing::nothing : Hearing::outcome;
    }
    // A refusal is no business of the other players, and a flood of them must not cost their bandwidth.
    const bool never_judged = verdict.head.outcome >= Outcome::refused && verdict.contacts.empty();
    if (never_judged || audience == Audience::host) return Hearing::nothing;
    if (audience == Audience::everyone) return Hearing::all;
    const auto is_own = [&](const RuledContact& ruled) {
        return owns(seat.terms.entities, ruled.contact.entity);
    };
    return std::any_of(verdict.contacts.begin(), verdict.contacts.end(), is_own) ? Hearing::part
                                                                                 : Hearing::nothing;
}

RateLimit attack_rate_for(const OwnedEntities& entities, const Rules& rules) {
    constexpr std::int64_t per_body = 20;
    const std::int64_t bodies = std::min<std::int64_t>(count_of(entities), rules.max_bodies);
    const std::int64_t per_second = 2 * rules.time.tick_rate.hz + per_body * bodies;
    return {static_cast<std::uint32_t>(per_second), 2 * max_pending_attacks};
}

}  // namespace hantei
