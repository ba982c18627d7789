#pragma once

#include "protocol/session/server_sessions.hpp"
#include "shared/net/peer_state.hpp"

namespace hantei {

/// Someone whom a token has admitted to a match. It outlasts its session by the game's `reconnect`.
struct Member {
    /// Owned by the match's `PeerChannels`.
    PeerState* peer = nullptr;
    /// Its session, while it has one.
    std::optional<Slot> slot;
    /// When its last packet came.
    Instant heard_at;
    /// It ended its last session itself.
    bool said_goodbye = false;
    TokenClaims claims;
    /// Limits how many of its refused poses it is told of: 10 a second.
    RateLimit pose_refusals{10, 10};
    Tally tally;
};

/// The members of one match, and the rules on who else fits in.
class Roster {
public:
    using Members = std::vector<std::unique_ptr<Member>>;

    explicit Roster(std::uint32_t max_players) : max_players_(max_players) { ids_.reserve(max_players + 1); }

    /// Whether the token's place and bodies are free among the members that are connected.
    [[nodiscard]] Result<void, DisconnectReason> check(const TokenClaims& claims) const;
    /// A member without a session that must stop waiting for a reconnect, because the token needs its bodies
    /// or its place. Null once there is none.
    [[nodiscard]] Member* displaced_by(const TokenClaims& claims) const;
    /// A member without a session whose last packet came before `before`, or null.
    [[nodiscard]] Member* absent_since(Instant before) const;

    /// The member stays where it is until it is removed.
    Member& add(const TokenClaims& claims, PeerState& peer);
    void remove(const Member& member);
    [[nodiscard]] Member* find(PlayerId player) const;
    [[nodiscard]] const Members& members() const { return members_; }

private:
    std::uint32_t max_players_;
    Members members_;
    /// Parallel to the members, so that a search touches none of them.
    std::vector<PlayerId> ids_;
};

}  // namespace hantei
