#pragma once

#include <array>

#include "shared/game/game.hpp"
#include "shared/match/player.hpp"

namespace hantei {

enum class MatchId : std::uint64_t {};

enum class Role : std::uint8_t { host = 1, player = 2, observer = 3 };

enum class Deployment : std::uint8_t { hosted = 1, sidecar = 2, standalone = 3 };

/// What a connect token allows: one role in one match. It is the token's user data.
struct TokenClaims {
    MatchId match{};
    GameHash game{};
    Role role = Role::player;
    Deployment deployment = Deployment::hosted;
    /// Unique within the match, for observers too. A new token with the same one reconnects that player.
    PlayerId player = PlayerId::host;
    /// A player's own bodies: at most `max_owned_ranges`.
    OwnedEntities entities;
    /// Without it every attack is judged at its arrival, as by a server that has no lag compensation.
    bool rewind = true;

    // Standalone only.
    /// Bodies, such as a co-op game's enemies, that one player at a time runs among all whose tokens name
    /// them.
    EntityRange shared;
    /// Of the player's own bodies.
    std::uint8_t rig = 0;
    std::uint8_t team = 0;

    friend bool operator==(const TokenClaims&, const TokenClaims&) = default;
};

using ClaimsBytes = std::array<std::uint8_t, 256>;

/// Whether the fields make sense together. The reason is a literal.
[[nodiscard]] Result<void, const char*> check(const TokenClaims& claims);

/// The claims must pass `check`.
[[nodiscard]] ClaimsBytes encode_claims(const TokenClaims& claims);

/// Nothing for another version, or for claims that fail `check`.
[[nodiscard]] std::optional<TokenClaims> decode_claims(const ClaimsBytes& bytes);

}  // namespace hantei
