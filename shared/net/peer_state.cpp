#include "shared/net/peer_state.hpp"

namespace hantei {
namespace {

bool touches(const PeerState& peer, const Verdict& verdict) {
    return std::ranges::any_of(verdict.contacts, [&](const RuledContact& ruled) {
        return owns(peer.terms().entities, ruled.contact.entity);
    });
}

}  // namespace

VerdictDetail detail_for(const PeerState& peer, const Notice& notice, Audience audience) {
    using Detail = VerdictDetail;
    if (peer.role() != Role::player) return Detail::all;
    if (const auto* refusal = std::get_if<PoseRefusal>(&notice))
        return refusal->player == peer.player() ? Detail::all : Detail::nothing;

    if (const auto* change = std::get_if<HealthChange>(&notice)) {
        const bool is_involved =
            audience == Audience::involved && owns(peer.terms().entities, change->entity);
        return audience == Audience::everyone || is_involved ? Detail::all : Detail::nothing;
    }

    const auto& [head, contacts] = std::get<Verdict>(notice);
    if (peer.player() == head.player) {
        if (audience != Audience::host) return Detail::all;
        return head.outcome == Outcome::pending ? Detail::nothing : Detail::outcome;
    }
    // Other players are not told of refusals, so that a flood of them cannot cost their bandwidth.
    const bool never_judged = head.outcome >= Outcome::refused && contacts.empty();
    if (never_judged || audience == Audience::host) return Detail::nothing;
    if (audience == Audience::everyone) return Detail::all;
    return touches(peer, std::get<Verdict>(notice)) ? Detail::part : Detail::nothing;
}

VerdictClass class_for(const PeerState& peer, const Notice& notice) {
    if (const auto* change = std::get_if<HealthChange>(&notice)) {
        if (peer.role() == Role::host) return VerdictClass::own;
        return owns(peer.terms().entities, change->entity) ? VerdictClass::victim : VerdictClass::bystander;
    }
    const auto* verdict = std::get_if<Verdict>(&notice);
    const PlayerId sender = verdict != nullptr ? verdict->head.player : std::get<PoseRefusal>(notice).player;
    if (peer.role() == Role::host || peer.player() == sender) return VerdictClass::own;
    return verdict != nullptr && touches(peer, *verdict) ? VerdictClass::victim : VerdictClass::bystander;
}

}  // namespace hantei
