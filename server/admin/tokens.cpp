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

/// What the shards said when they were asked about a match.
struct ShardSurvey {
    Instant asked_at;
    std::vector<MatchPlacer::ShardState> shards;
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

/// A match that everyone has left on purpose gives up its room.
std::size_t free_rooms(const Worker::Context& context, std::size_t max_matches) {
    if (context.shard.is_full(context.now)) return 0;
    std::size_t taken = 0;
    context.shard.for_each_room([&](const Room& room) { taken += room.is_over(context.now) ? 0 : 1; });
    return max_matches - taken;
}

/// Nothing if a shard is stuck.
std::optional<ShardSurvey> survey_shards(const Service& service, MatchId match) {
    ShardSurvey survey{steady_now()};
    const std::size_t max_matches = service.settings().shard.max_matches;
    for (const auto& worker : service.workers()) {
        const auto answer = worker->ask([match, max_matches](const Worker::Context& context) {
            const Room* room = context.shard.find(match);
            return std::pair(free_rooms(context, max_matches),
                             room != nullptr ? std::optional(room->game().hash) : std::nullopt);
        });
        if (!answer) return std::nullopt;
        const auto& [rooms, game] = *answer;
        survey.shards.push_back({rooms, game.has_value()});
        if (game) survey.game = game;
    }
    return survey;
}

HttpResponse server_full(MatchPlacer::Refusal why) {
    using enum MatchPlacer::Refusal;
    return http_error(503, why == all_shards_full ? "server_full: every shard holds its --max-matches"
                           : why == own_shard_full
                               ? "server_full: the shard of this match's earlier tokens has filled"
                               : "server_full: too many matches have tokens that are still valid");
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
    Service& service = call.service;
    const auto request = read_request(call.body);
    if (!request) return http_error(400, request.error().message);
    const MatchId match{request->claims.match};
    const auto survey = survey_shards(service, match);
    if (!survey) return shard_is_stuck();
    if (!survey->game && service.is_draining())
        return http_error(503, "server_stopping: the server begins no more matches");
    const auto baked = choose_game(service, request->game, survey->game);
    if (!baked) return http_error(400, baked.error().message);
    const auto claims = make_claims(request->claims, (*baked)->game, "");
    if (!claims) return http_error(400, claims.error().message);

    const Service::Credentials credentials = service.credentials();
    if (credentials.addresses.front().empty() || !service.status().accepts_tokens)
        return http_error(503, "the server is starting");
    const auto shard = service.place(match, survey->shards, survey->asked_at);
    if (!shard) return server_full(shard.error());
    const ServerList& servers = credentials.addresses[*shard];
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

HttpResponse mint_for_dev(const Call& call) {
    const auto player = parse_whole(call.id);
    if (call.id != "host" && (!player || *player == 0))
        return http_error(400, "ask for /dev/token/host, or for a player from /dev/token/1 up");
    const Json body = player ? Json{{"match", 1}, {"player", *player}} : Json{{"match", 1}, {"role", "host"}};
    HttpResponse response = mint({call.service, "", body.dump()});
    if (response.status != 200) return response;
    response.content_type = "text/plain";
    response.body = Json::parse(response.body).at("token").get<std::string>();
    return response;
}

}  // namespace hantei::admin
