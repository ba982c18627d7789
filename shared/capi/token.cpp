#include "protocol/session/token.hpp"

#include "base/os/udp_socket.hpp"
#include "shared/capi/owned_entities.hpp"
#include "shared/wire/token_claims.hpp"

using namespace hantei;
using namespace hantei::capi;

namespace {

static_assert(DefTraits<hantei_token_def>::defaults.lifetime_s == default_token_lifetime_s);

constexpr std::uint32_t max_seconds = 86'400;

Result<TokenClaims, Failure> claims_of(const hantei_token_def& def) {
    if (std::max({def.role, def.deployment, def.rig}) > UINT8_MAX) {
        return invalid("the role, the deployment or the rig is unknown");
    }
    const auto owned = owned_entities(def.entities, def.entity_count);
    if (!owned) return owned.error();
    const TokenClaims claims{.match = MatchId{def.match},
                             .game = GameHash{def.game_hash},
                             .role = static_cast<Role>(def.role),
                             .deployment = static_cast<Deployment>(def.deployment),
                             .player = PlayerId{def.player},
                             .entities = *owned,
                             .rewind = def.rewind,
                             .shared = {def.first_shared, def.shared_count},
                             .rig = static_cast<std::uint8_t>(def.rig),
                             .team = def.team};
    if (const auto valid = check(claims); !valid) return invalid(valid.error());
    return claims;
}

Result<ServerList, Failure> servers_of(const hantei_token_def& def) {
    if (def.servers == nullptr || def.server_count == 0 || def.server_count > ServerList::capacity()) {
        return invalid("a token lists from 1 to 32 servers");
    }
    ServerList servers;
    for (const char* name : std::span(def.servers, def.server_count)) {
        if (name == nullptr) return invalid("a server is null");
        const auto address = resolve(name);
        if (!address) return failure_of(Failure::Code::invalid_argument, address.error().message.c_str());
        if (address->is_any() || address->port() == 0) {
            return invalid("a server must be an address and a port that clients can send to");
        }
        servers.push_back(*address);
    }
    return servers;
}

Result<Token, Failure> mint(const hantei_token_def& def, std::uint64_t unix_s) {
    if (std::min(def.lifetime_s, def.timeout_s) == 0 ||
        std::max(def.lifetime_s, def.timeout_s) > max_seconds) {
        return invalid("lifetime_s and timeout_s must lie from 1 to 86400");
    }
    if (def.key == nullptr) return invalid("a token needs the server's key");
    const auto keys = parse_keys(def.key);
    if (!keys) return failure_of(Failure::Code::bad_data, ("the key: " + keys.error().message).c_str());
    const auto claims = claims_of(def);
    if (!claims) return claims.error();
    const auto servers = servers_of(def);
    if (!servers) return servers.error();

    Random random = Random::from_system();
    // A fresh client id lets a player reconnect before the server has timed out its old session.
    const TokenTerms terms{.client_id = random.next(),
                           .servers = *servers,
                           .user_data = encode_claims(*claims),
                           .lifetime_s = def.lifetime_s,
                           .timeout_s = static_cast<std::int32_t>(def.timeout_s)};
    const auto token = mint_token(terms, keys->front(), unix_s, random);
    if (!token) return failure_of(Failure::Code::invalid_argument, token.error().message.c_str());
    return *token;
}

}  // namespace

hantei_status hantei_token_def_init(hantei_token_def* def, size_t size) {
    return call(__func__, {def}, [&]() -> CallResult { return initialise(def, size); });
}

hantei_status hantei_token_mint(const hantei_token_def* def, int64_t unix_s, void* token, size_t capacity) {
    return call(__func__, {def, token}, [&]() -> CallResult {
        if (capacity < token_bytes) return invalid("a token needs HANTEI_TOKEN_SIZE bytes");
        if (unix_s <= 0) return invalid("unix_s must be the seconds since 1970");
        const auto terms = read_def(def);
        if (!terms) return terms.error();
        const auto minted = mint(*terms, static_cast<std::uint64_t>(unix_s));
        if (!minted) return minted.error();
        std::memcpy(token, minted->data(), minted->size());
        return {};
    });
}
