#include "shared/net/peer_state.hpp"

namespace hantei {

VerdictDetail detail_for(const PeerState& peer, const Notice& notice, Audience audience) {
    using Detail = VerdictDetail;
    if (peer.role() != Role::player) return Detail::all;
    if (const auto* refusal = std::get_if<PoseRefusal>(&notice))
        return refusal->player == peer.player() ? Detail::all : Detail::nothing;

    const auto& [head, contacts] = std::get<Verdict>(notice);
    if (peer.player() == head.player) {
        if (audience != Audience::host) return Detail::all;
        return head.outcome == Outcome::pending ? Detail::nothing : Detail::outcome;
    }
    // Other players are not told of refusals, so that a flood of them cannot cost their bandwidth.
    const bool never_judged = head.outcome >= Outcome::refused && contacts.empty();
    if (never_judged || audience == Audience::host) return Detail::nothing;
    if (audience == Audience::everyone) return Detail::all;
    const auto is_own = [&](const RuledContact& ruled) {
        return owns(peer.terms().entities, ruled.contact.entity);
    };
    return std::any_of(contacts.begin(), contacts.end(), is_own) ? Detail::part : Detail::nothing;
}

}  // namespace hantei
