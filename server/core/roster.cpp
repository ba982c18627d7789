#include "server/core/roster.hpp"

namespace hantei {
namespace {

bool any_overlap(const OwnedEntities& entities, const EntityRange& range) {
    return std::any_of(entities.begin(), entities.end(),
                       [&](const EntityRange& own) { return own.overlaps(range); });
}

/// Two tokens may name the same range of shared bodies, but no other body twice.
bool claim_same_bodies(const TokenClaims& a, const TokenClaims& b) {
    const auto is_bs = [&](const EntityRange& range) {
        return any_overlap(b.entities, range) || range.overlaps(b.shared);
    };
    return std::any_of(a.entities.begin(), a.entities.end(), is_bs) || any_overlap(b.entities, a.shared) ||
           (a.shared != b.shared && a.shared.overlaps(b.shared));
}

/// Whether the member counts toward `max_players`, and is not the token's own player.
bool competes_with(const Member& member, const TokenClaims& claims) {
    return member.claims.role != Role::host && member.claims.player != claims.player;
}

}  // namespace

Result<void, DisconnectReason> Roster::check(const TokenClaims& claims) const {
    std::size_t others = 0;
    for (const auto& member : members_) {
        if (!member->slot || !competes_with(*member, claims)) continue;
        if (claim_same_bodies(claims, member->claims)) return DisconnectReason::entities_taken;
        ++others;
    }
    if (claims.role != Role::host && others >= max_players_) return DisconnectReason::match_full;
    return {};
}

Member* Roster::displaced_by(const TokenClaims& claims) const {
    std::size_t others = 0;
    Member* longest_gone = nullptr;
    for (const auto& member : members_) {
        if (!competes_with(*member, claims)) continue;
        ++others;
        if (member->slot) continue;
        if (claim_same_bodies(claims, member->claims)) return member.get();
        if (longest_gone == nullptr || member->heard_at <= longest_gone->heard_at)
            longest_gone = member.get();
    }
    return claims.role != Role::host && others >= max_players_ ? longest_gone : nullptr;
}

Member* Roster::absent_since(Instant before) const {
    const auto member =
        std::ranges::find_if(members_, [&](const auto& m) { return !m->slot && m->heard_at < before; });
    return member == members_.end() ? nullptr : member->get();
}

Member& Roster::add(const TokenClaims& claims, PeerState& peer) {
    Member& member =
        *members_.emplace_back(std::make_unique<Member>(Member{.peer = &peer, .claims = claims}));
    ids_.push_back(claims.player);
    return member;
}

void Roster::remove(const Member& member) {
    std::erase(ids_, member.claims.player);
    std::erase_if(members_, [&](const auto& other) { return other.get() == &member; });
}

Member* Roster::find(PlayerId player) const {
    const auto id = std::ranges::find(ids_, player);
    return id == ids_.end() ? nullptr : members_[id - ids_.begin()].get();
}

}  // namespace hantei
