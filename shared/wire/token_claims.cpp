#include "shared/wire/token_claims.hpp"

#include "base/core/bytes.hpp"

namespace hantei {
namespace {

// A fixed layout, unlike the messages, so that a backend in any language can write it without FlatBuffers.
constexpr std::uint8_t claims_version = 1;
constexpr std::uint8_t no_rewind_flag = 1;

namespace at {
constexpr std::size_t version = 0, role = 1, deployment = 2, flags = 3, player = 4, match = 8, game = 16;
constexpr std::size_t rig = 24, team = 25, range_count = 26, shared = 32, ranges = 40;
}  // namespace at
constexpr std::size_t range_bytes = 8;

void store_range(std::uint8_t* to, const EntityRange& range) {
    store_little_endian(to, range.first);
    store_little_endian(to + 4, range.count);
}

EntityRange load_range(const std::uint8_t* from) {
    return {load_little_endian<std::uint32_t>(from), load_little_endian<std::uint32_t>(from + 4)};
}

bool is_valid(const EntityRange& range) {
    return range.first > 0 && range.count > 0 && range.count - 1 <= UINT32_MAX - range.first;
}

}  // namespace

Result<void, const char*> check(const TokenClaims& claims) {
    const bool has_shared = claims.shared.count > 0;
    if (claims.role < Role::host || claims.role > Role::observer) return "the role is unknown";
    if (claims.deployment < Deployment::hosted || claims.deployment > Deployment::standalone) {
        return "the deployment is unknown";
    }
    if ((claims.role == Role::host) != (claims.player == PlayerId::host)) {
        return "the host is player 0, and players and observers are numbered from 1";
    }
    if (claims.role == Role::host && claims.deployment == Deployment::standalone) {
        return "a standalone match has no host";
    }
    if (claims.role == Role::player && claims.deployment == Deployment::sidecar) {
        return "a sidecar's players go through the host and need no token";
    }
    if (claims.role != Role::player && (!claims.entities.empty() || has_shared))
        return "only a player owns entities";
    if (has_shared && claims.deployment != Deployment::standalone)
        return "only a standalone match has shared bodies";
    if (claims.entities.size() > max_owned_ranges) return "a token names at most 16 runs of entities";
    if (has_shared && !is_valid(claims.shared)) return "entities are numbered from 1 to 4294967295";
    for (const EntityRange& range : claims.entities) {
        if (!is_valid(range)) return "entities are numbered from 1 to 4294967295";
        if (range.overlaps(claims.shared)) return "a body is either the player's own or shared";
    }
    return {};
}

ClaimsBytes encode_claims(const TokenClaims& claims) {
    ClaimsBytes bytes{};
    bytes[at::version] = claims_version;
    bytes[at::role] = static_cast<std::uint8_t>(claims.role);
    bytes[at::deployment] = static_cast<std::uint8_t>(claims.deployment);
    bytes[at::flags] = claims.rewind ? 0 : no_rewind_flag;
    store_little_endian(&bytes[at::player], static_cast<std::uint32_t>(claims.player));
    store_little_endian(&bytes[at::match], static_cast<std::uint64_t>(claims.match));
    store_little_endian(&bytes[at::game], static_cast<std::uint64_t>(claims.game));
    bytes[at::rig] = claims.rig;
    bytes[at::team] = claims.team;
    bytes[at::range_count] = static_cast<std::uint8_t>(claims.entities.size());
    store_range(&bytes[at::shared], claims.shared);
    for (std::size_t i = 0; i < claims.entities.size(); ++i) {
        store_range(&bytes[at::ranges + i * range_bytes], claims.entities[i]);
    }
    return bytes;
}

std::optional<TokenClaims> decode_claims(const ClaimsBytes& bytes) {
    if (bytes[at::version] != claims_version || bytes[at::range_count] > max_owned_ranges)
        return std::nullopt;
    TokenClaims claims;
    claims.role = Role{bytes[at::role]};
    claims.deployment = Deployment{bytes[at::deployment]};
    claims.rewind = (bytes[at::flags] & no_rewind_flag) == 0;
    claims.player = PlayerId{load_little_endian<std::uint32_t>(&bytes[at::player])};
    claims.match = MatchId{load_little_endian<std::uint64_t>(&bytes[at::match])};
    claims.game = GameHash{load_little_endian<std::uint64_t>(&bytes[at::game])};
    claims.rig = bytes[at::rig];
    claims.team = bytes[at::team];
    claims.shared = load_range(&bytes[at::shared]);
    for (std::size_t i = 0; i < bytes[at::range_count]; ++i) {
        claims.entities.push_back(load_range(&bytes[at::ranges + i * range_bytes]));
    }
    if (!check(claims)) return std::nullopt;
    return claims;
}

}  // namespace hantei
