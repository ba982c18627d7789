#include "base/core/number_text.hpp"
#include "base/os/clocks.hpp"
#include "base/text/suggest.hpp"
#include "server/admin/call.hpp"
#include "shared/wire/claims_request.hpp"

namespace hantei::admin {
namespace {

struct MintRequest {
    ClaimsRequest claims;
    std::string game;
    std::uint64_t timeout_s = TokenTerms{}.timeout_s;
};

/// The shard that runs a match, or will run it.
struct MatchLocation {
    std::size_t shard = 0;
    /// The match's game, if the match is running.
    std::optional<GameHash> game;
};

Result<MintRequest> read_request(const std::string& body) {
    MintRequest request;
    ClaimsRequest& claims = request.claims;
    Fields fields(body);
    fields.need("match");
    fields.read("match", claims.match, 0, UINT64_MAX);
    fields.read("game", request.game);
    fields.read("role", claims.role);
    fields.read("player", claims.player, 0, UINT32_MAX);
    fields.read("entities", claims.entities);
    fields.read("deployment", claims.deployment);
    fields.read("shared", claims.shared);
    fields.read("rig", claims.rig);
    fields.read("team", claims.team, 0, UINT8_MAX);
    fields.read("no_rewind", claims.no_rewind);
    fields.read("timeout_s", request.timeout_s, 1, 86'400);
    if (const auto done = fields.finish(); !done) return done.error();
    return request;
}

Result<MatchLocation, HttpResponse> locate(const Service& service, MatchId match) {
    const auto& workers = service.workers();
    for (std::size_t shard = 0; shard < workers.size(); ++shard) {
        const auto game = workers[shard]->ask([match](const Worker::Context& context) {
            const Room* room = context.shard.find(match);
            return room != nullptr ? std::optional(room->game().hash) : std::nullopt;
        });
        if (!game) return shard_is_stuck();
        if (*game) return MatchLocation{shard, *game};
    }
    // A new match's shard follows from its id, so that all its tokens name the same shard without stored
    // state.
    const std::size_t shard = static_cast<std::uint64_t>(match) % workers.size();
    if (service.is_draining()) return http_error(503, "server_stopping: the server begins no more matches");
    const auto is_full = workers[shard]->ask(
        [](const Worker::Context& context) { return context.shard.is_full(context.now); });
    if (!is_full) return shard_is_stuck();
    if (*is_full) return http_error(503, "server_full: this match's shard holds its --max-matches");
    return MatchLocation{shard};
}

Result<std::shared_ptr<const BakedGame>> choose_game(const Service& service, const std::string& named,
                                                     const std::optional<GameHash>& running) {
    const auto hash = parse_whole(named, 16);
    GameCatalog::Games fitting;
    for (const GameCatalog::Entry& entry : service.games()) {
        const GameHash own = entry.baked->game.hash;
        const bool is_usable = running         ? own == *running
                               : named.empty() ? entry.is_current
                                               : entry.is_offered;
        if (is_usable && (named.empty() || hash == static_cast<std::uint64_t>(own)))
            fitting.push_back(entry.baked);
    }
    if (fitting.size() == 1) return fitting.front();
    if (running) return Error{"game: the match is playing " + hash_text(*running)};
    if (named.empty()) return Error{"game: the server has several; give a hash from /v1/games"};
    return Error{"game: no new match can have " + in_quotes(named) + "; give a hash from /v1/games"};
}

}  // namespace

HttpResponse mint(const Call& call) {
    const Service& service = call.service;
    const auto request = read_request(call.body);
    if (!request) return http_error(400, request.error().message);
    const auto location = locate(service, MatchId{request->claims.match});
    if (!location) return location.error();
    const auto baked = choose_game(service, request->game, location->game);
    if (!baked) return http_error(400, baked.error().message);
    const auto claims = make_claims(request->claims, (*baked)->game, "");
    if (!claims) return http_error(400, claims.error().message);

    const Service::Credentials credentials = service.credentials();
    const ServerList& servers = credentials.addresses[location->shard];
    if (servers.empty() || !service.status().accepts_tokens) return http_error(503, "the server is starting");
    Random random = Random::from_system();
    const TokenTerms terms{.client_id = random.next(),
                           .servers = servers,
                           .user_data = encode_claims(*claims),
                           .lifetime_s = service.settings().shard.sessions.token_lifetime_s,
                           .timeout_s = static_cast<std::int32_t>(request->timeout_s)};
    const auto token = mint_token(terms, credentials.key, unix_now_s(), random);
    if (!token) return http_error(500, token.error().message);

    HttpResponse response = json_response({{"token", to_base64(*token)},
                                           {"server", to_string(servers.front())},
                                           {"game", hash_text(claims->game)},
                                           {"lifetime_s", terms.lifetime_s}});
    response.headers = {{"Cache-Control", "no-store"}};
    return response;
}

}  // namespace hantei::admin
